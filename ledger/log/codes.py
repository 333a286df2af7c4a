from ledger.findings import Code, Severity

_RESTORE = "Restore it from a backup, and find out who had access to the data."

LOG_BROKEN = Code(
    "log-broken",
    Severity.ERROR,
    "A log entry is missing, or no longer hashes as it did when it was written.",
    _RESTORE,
)
ROW_DIFFERS = Code(
    "row-differs",
    Severity.ERROR,
    "A row or a history row is missing, or is not what the log says was written.",
    _RESTORE,
)
ROW_UNLOGGED = Code(
    "row-unlogged", Severity.ERROR, "A row stands in the database with no log entry.", _RESTORE
)
GUARDS_MISSING = Code(
    "guards-missing",
    Severity.WARNING,
    "The triggers that protect a table are not installed.",
    "Start the server or run `manage.py migrate`; either installs them again.",
)
CHECKPOINT_INVALID = Code(
    "checkpoint-invalid",
    Severity.ERROR,
    "A checkpoint cannot be read, or its signature does not hold.",
    "Use the text of `claimledger log checkpoint` as it was printed.",
)
LOG_REWRITTEN = Code(
    "log-rewritten",
    Severity.ERROR,
    "The log does not extend a checkpoint that was kept earlier.",
    "Trust nothing in it until its operator has explained this, and keep both checkpoints.",
)
