from ledger.findings import Code, Severity

REVIEW_KIND_UNKNOWN = Code(
    "review-kind-unknown",
    Severity.ERROR,
    "There is no review of this kind.",
    "Use one of the kinds that the message lists.",
    status=400,
)
REVIEWER_IS_PRODUCER = Code(
    "reviewer-is-producer",
    Severity.ERROR,
    "A review is by someone who made what it reviews.",
    "Ask another agent or a person to review it.",
)
REMARK_QUOTE_NOT_FOUND = Code(
    "remark-quote-not-found",
    Severity.ERROR,
    "A remark does not quote its target verbatim.",
    "Copy the words exactly from the target, and name a target that the review is about.",
)
REVIEW_NOT_YOURS = Code(
    "review-not-yours",
    Severity.ERROR,
    "Only its reviewer can withdraw a review.",
    "Answer its remarks by giving each a status.",
    status=403,
)
REVIEW_STALE = Code(
    "review-stale",
    Severity.NOTE,
    "Something that a review read has changed since.",
    "Ask for another review.",
)
REVIEW_BANNED_FIELD = Code(
    "review-banned-field",
    Severity.ERROR,
    "An open review or an issue records approval, popularity, standing or a bearing.",
    "Remove the field. Give reasons in the rationale, and what grounds them in author.basis.",
)
MODERATION_REASON = Code(
    "moderation-reason",
    Severity.ERROR,
    "A review is limited or withheld with no reason of conduct, or no decision.",
    "Give reason {policy, code} and decision {at, mechanism}. Being wrong is not a reason.",
)
ISSUE_RESOLUTION = Code(
    "issue-resolution",
    Severity.ERROR,
    "An issue is resolved, and does not say how.",
    "Give resolution {outcome, explanation, decided_by, at}.",
)
ISSUE_TWO_WAY = Code(
    "issue-two-way",
    Severity.ERROR,
    "An issue and a review do not name each other.",
    "File the two together: the issue listing the review, and the review with it in `issues`.",
)
