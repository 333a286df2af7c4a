from ledger.findings import Code, Severity

JOB_CRASHED = Code(
    "job-crashed",
    Severity.ERROR,
    "A job failed on each attempt, for a reason that is not in its input.",
    "Ask for the work again. If it fails again, the server's log has the cause.",
)
