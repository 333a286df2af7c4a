from ledger.findings import Code, Severity

BYTES_MISSING = Code(
    "bytes-missing",
    Severity.ERROR,
    "A stored file is gone.",
    "Restore the file from a backup, or upload the same bytes again.",
)
BYTES_TAMPERED = Code(
    "bytes-tampered",
    Severity.ERROR,
    "A stored file no longer hashes as it did when it came in.",
    "Restore the file from a backup, or upload the same bytes again.",
)
BYTES_REDACTED = Code(
    "bytes-redacted",
    Severity.ERROR,
    "A maintainer redacted a stored file.",
    "Upload a copy without what leaked, and rest the claims on that.",
)
