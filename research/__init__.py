"""What was asked, read, run and claimed."""
