"""What changed in any record, read from the log. A new kind of record needs nothing here."""
