from ledger.findings import Finding
from ledger.shapes import Reply


class Signer(Reply):
    """A passkey whose signatures hold. That it is this person's own, only they can say."""

    person: str
    added: int
    """The entry that added it."""
    answers: int


class Verified(Reply):
    project: str
    line: str | None
    key: str
    entries: int
    root: str
    payloads: int
    files: int
    answers_signed: int
    signers: list[Signer]
    extends: int | None
    """The size of the earlier checkpoint that was given."""


class BundleReport(Reply):
    ok: bool
    verified: Verified | None
    """Null unless it is `ok`."""
    findings: list[Finding]
    unchecked: list[Finding]
