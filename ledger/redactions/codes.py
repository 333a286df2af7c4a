from ledger.findings import Code, Severity

NOTHING_TO_REDACT = Code(
    "nothing-to-redact",
    Severity.ERROR,
    "The record holds no words or files that a redaction could remove.",
    "Name a record with content. Names, members, passkeys and the policy always stay.",
)
