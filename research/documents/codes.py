from ledger.findings import Code, Severity

SPAN_MISSING = Code(
    "span-missing",
    Severity.ERROR,
    "`claims` has an id that no span of the text carries.",
    "Mark the sentence as [A sentence]{#id}, or take the id out of `claims`.",
)
