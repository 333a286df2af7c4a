from ledger.findings import Code, Severity

MEMBER_EXISTS = Code(
    "member-exists",
    Severity.ERROR,
    "The project already has a member of this name.",
    "Choose another name, or change that member on the members page.",
)
PASSWORD_WEAK = Code(
    "password-weak",
    Severity.ERROR,
    "The password is missing or too short.",
    "Choose a password of eight characters or more.",
    status=400,
)
AGENT_CANNOT_MAINTAIN = Code(
    "agent-cannot-maintain",
    Severity.ERROR,
    "An agent cannot be a maintainer.",
    "Make it a contributor or a reader.",
)
LAST_MAINTAINER = Code(
    "last-maintainer",
    Severity.ERROR,
    "This would leave the project with no person to answer its gates.",
    "Make another person a maintainer first.",
)
TOKEN_PERSONAL = Code(
    "token-personal",
    Severity.ERROR,
    "Only a person can issue a token in their own name.",
    "Ask them to issue it on their page, or add an agent.",
    status=403,
)
PASSWORD_WRONG = Code(
    "password-wrong",
    Severity.ERROR,
    "The password is wrong.",
    "Type the password that you sign in with.",
    status=403,
)
TOO_MANY_ATTEMPTS = Code(
    "too-many-attempts",
    Severity.ERROR,
    "There have been too many attempts, so this one was not tried.",
    "Wait fifteen minutes.",
    status=429,
)
