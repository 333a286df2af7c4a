from ledger.findings import Code, Severity

LADDER_PENDING = Code(
    "ladder-pending",
    Severity.ERROR,
    "The file rungs have not yet run for the document's present content.",
    "Verify the line, wait for that job, and ask for the build again.",
)
GATE_UNANSWERED = Code(
    "gate-unanswered",
    Severity.ERROR,
    "No person has answered for the document's present content.",
    "Send a maintainer the gate's URL, wait for the answer, and ask for the build again.",
)
