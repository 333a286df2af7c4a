"""What g3-integrity puts before a person: its exact content, its doubts, and what it may offer."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ledger.findings import Finding, Severity
from research.documents.markup import Sentence
from research.documents.snapshot import DocumentSnapshot
from research.sources.snapshot import Custody, SourceSnapshot, VersionSnapshot
from verification.ladder.climb import Assessment, Climb
from verification.ladder.facts import versions_in_use


@dataclass(frozen=True)
class Integrity:
    """Reads the climb of one document."""

    climb: Climb

    @cached_property
    def document(self) -> DocumentSnapshot:
        return next(iter(self.climb.line.documents.values()))

    @property
    def errors(self) -> list[Finding]:
        return self.climb.of_severity(Severity.ERROR)

    @property
    def warnings(self) -> list[Finding]:
        return self.climb.of_severity(Severity.WARNING)

    @property
    def unchecked(self) -> list[Finding]:
        return self.climb.of_severity(Severity.UNCHECKED)

    @property
    def not_located(self) -> list[Assessment]:
        return [claim for claim in self.climb.live if not claim.located]

    @property
    def unread(self) -> list[Assessment]:
        return [claim for claim in self.climb.live if not claim.verdicts]

    @property
    def self_read(self) -> list[Assessment]:
        return [claim for claim in self.climb.live if claim.self_read]

    @property
    def objected_to(self) -> list[Assessment]:
        return [claim for claim in self.climb.live if not all(v.approves for v in claim.verdicts)]

    @property
    def versions(self) -> list[tuple[SourceSnapshot, VersionSnapshot]]:
        return list(versions_in_use(self.climb.line).values())

    @property
    def not_fetched(self) -> list[tuple[SourceSnapshot, VersionSnapshot]]:
        return [each for each in self.versions if each[1].custody is not Custody.FETCHED]

    @property
    def unmarked(self) -> list[Sentence]:
        return [sentence for sentence in self.document.markup.unmarked if not sentence.heading]

    @cached_property
    def shortfalls(self) -> list[str]:
        """Why `checked` is not on offer. With none, it is."""
        unclaimed = [c for c in self.document.markup.citations if c.claim is None]
        counted: dict[str, Sized] = {
            "claims not located": self.not_located,
            "claims that no one has read": self.unread,
            "claims read only by their author": self.self_read,
            "claims that a reader objected to": self.objected_to,
            "citations outside any claim": unclaimed,
            "errors": self.errors,
        }
        reasons = [f"{what}: {len(items)}" for what, items in counted.items() if items]
        if not self.climb.live:
            return ["no claim is marked", *reasons]
        if not reasons and (self.climb.pending or not all(c.vouched_for for c in self.climb.live)):
            return ["not every claim stands checked"]
        return reasons

    @cached_property
    def content(self) -> dict[str, Any]:
        """All that an answer depends on. It holds no time, so the same result leaves it alone."""
        return {
            "document": {
                "subject": self.document.place.subject,
                "revision": self.document.revision,
            },
            "claims": {name: self._claim(claim) for name, claim in self.climb.claims.items()},
            "sources": {key: _source(source) for key, source in self.climb.line.sources.items()},
            "attestations": dict(self.climb.line.attestation_revisions),
            "errors": sorted([finding.code, finding.subject] for finding in self.errors),
            "pending": self.climb.pending,
        }

    def changed_since(self, earlier: Mapping[str, Any]) -> list[str]:
        """The live claims that differ, or rest on a source that differs, from earlier content."""
        now = self.content
        moved = {
            key for key in now["sources"] if earlier["sources"].get(key) != now["sources"][key]
        }
        return [
            claim.id
            for claim in self.climb.line.live_claims
            if earlier["claims"].get(claim.id) != now["claims"][claim.id]
            or not moved.isdisjoint(claim.sources)
        ]

    def _claim(self, assessed: Assessment) -> dict[str, Any]:
        return {
            "revision": assessed.claim.revision,
            "withdrawn": assessed.claim.withdrawn,
            "status": assessed.status.value,
            "outcomes": [answer.outcome.value for answer in assessed.answers],
            "confirmed_by": assessed.confirmed_by,
            "verdicts": sorted(verdict.id for verdict in assessed.verdicts),
        }


def _source(source: SourceSnapshot) -> dict[str, Any]:
    return {
        "key": source.key,
        "revision": source.revision,
        "files": [version.sha256 for version in source.versions],
    }
