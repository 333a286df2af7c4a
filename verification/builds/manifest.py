"""What a build says about itself: as a manifest for programs, and in words for its readers."""

from collections import Counter
from datetime import datetime
from typing import Any, Self

from ledger.canonical import sha256
from ledger.findings import Finding
from ledger.shapes import Reply
from verification.builds.integrity import Integrity
from verification.ladder.climb import Assessment, Status

BANNER = "DRAFT: no person has answered for this text, and its claims may not have been checked."


class Answered(Reply):
    by: str
    at: datetime
    answer: str
    reason: str
    digest: str
    passed: list[str]
    unread: list[str]


class LogHead(Reply):
    origin: str
    size: int
    root: str
    checkpoint: str
    """Signed. Save it as a file for `verify-bundle --checkpoint`."""


class Manifest(Reply):
    inputs: dict[str, Any]
    """The hash of the document's text, and the revision or hash of each claim and source."""
    output_sha256: str = ""
    statuses: dict[Status, int]
    custody: dict[str, int]
    shortfalls: list[str]
    unmarked_sentences: int
    confirmed_by_a_person: list[str]
    findings: list[Finding]
    unchecked: list[Finding]
    answered: Answered | None
    log: LogHead

    @classmethod
    def of(cls, integrity: Integrity, answered: Answered | None, log: LogHead) -> Self:
        return cls(
            inputs=integrity.content | {"text_sha256": sha256(integrity.document.text.encode())},
            statuses=integrity.climb.statuses,
            custody=Counter(version.custody_in_words for _, version in integrity.versions),
            shortfalls=integrity.shortfalls,
            unmarked_sentences=len(integrity.unmarked),
            confirmed_by_a_person=[c.claim.id for c in integrity.climb.live if c.confirmed_by],
            findings=[*integrity.errors, *integrity.warnings],
            unchecked=integrity.unchecked,
            answered=answered,
            log=log,
        )

    def statement(self) -> tuple[str, ...]:
        """The paragraphs that close a clean build."""
        assert self.answered
        answered = self.answered
        sampled = len(answered.passed) + len(answered.unread)
        answer = (
            f"Answered “{answered.answer}” by {answered.by} on {answered.at:%Y-%m-%d}."
            f" Claims spot-checked for this answer: {len(answered.passed)} of {sampled} drawn."
        )
        if self.shortfalls:
            answer += f" This override stands over: {'; '.join(self.shortfalls)}."
        if answered.reason:
            answer += f" Reason given: {answered.reason}"
        confirmed = ", ".join(self.confirmed_by_a_person)
        return (
            f"Claims: {_listed(self.statuses)}. Sources: {_listed(self.custody)}."
            + (f" Quotes confirmed by a person, not located: {confirmed}." if confirmed else ""),
            f"Sentences outside any claim, which nothing checked: {self.unmarked_sentences}."
            f" Could not check: {_codes(self.unchecked)}. Warnings: {_codes(self.findings)}.",
            answer,
            f"Checkpoint: the log {self.log.origin} stood at {self.log.size} entries,"
            f" with root {self.log.root}."
            " No check shows that a source is real or that a claim is true.",
        )


def claim_notes(integrity: Integrity) -> dict[str, str]:
    """What a draft says after each marked sentence."""
    claims = integrity.climb.claims
    return {
        name: f"{name}: {_note(claims[name]) if name in claims else 'not recorded'}"
        for name in integrity.document.claim_ids
    }


def _note(assessed: Assessment) -> str:
    if assessed.claim.withdrawn:
        return "withdrawn"
    faults = dict.fromkeys(finding.code for finding in assessed.findings)
    if "span-differs" in faults:
        return "unverified; these are not the words that were checked (span-differs)"
    reading = ["self-read"] if assessed.self_read else [] if assessed.verdicts else ["unread"]
    return "; ".join([assessed.status, *reading, *faults])


def _listed(counts: dict[Any, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items())) or "none"


def _codes(findings: list[Finding]) -> str:
    return _listed(Counter(finding.code for finding in findings))
