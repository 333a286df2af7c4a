"""What went wrong earlier in a line and no longer shows, because the claim was moved past it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from ledger.gates.kinds import REJECT
from ledger.gates.models import GateAnswer
from research.claims.models import Claim
from research.documents.models import Document
from research.sources.matching import Outcome
from verification.ladder.climb import Climb
from verification.ladder.models import Examination
from verification.ladder.queries import EXAMINED
from verification.verdicts.models import Verdict
from verification.verdicts.queries import verdicts
from verification.verdicts.snapshot import BLOCKING


@dataclass(frozen=True)
class Setback:
    # miss, block or rejection
    kind: str
    at: datetime
    by: str
    detail: str
    claim: Claim | None = None
    # The claim's words at the time, and what has become of it.
    statement: str = ""
    since: str = ""


def setbacks(document: Document, climb: Climb, gate_kind: str) -> list[Setback]:
    """Across the line, since a new document or a new id must not be a way to shed them."""
    found = [*_on_claims(document, climb), *_rejections(document, gate_kind)]
    return sorted(found, key=lambda setback: setback.at, reverse=True)


def _on_claims(document: Document, climb: Climb) -> Iterator[Setback]:
    missed = Examination.objects.filter(project=document.project_id, missed=True)
    misses = Examination.objects.filter(pk__in=missed.values("pk"), claim__line=document.line)
    blocks = verdicts(document.project).filter(claim__line=document.line, verdict__in=BLOCKING)
    standing = {verdict.id for claim in climb.live for verdict in claim.verdicts}
    missing = {(claim.claim.id, claim.claim.revision) for claim in climb.live if claim.missed}
    past = [
        ("miss", miss, _nearest(miss))
        for miss in misses.select_related("claim__line__project", "author")
        if (miss.claim.name, miss.revision) not in missing
    ]
    passed_by = [
        ("block", block, f"{block.verdict}: {block.reason}")
        for block in blocks.select_related("claim__line__project")
        if str(block.pk) not in standing
    ]
    events: list[tuple[str, Examination | Verdict, str]] = [*past, *passed_by]
    history = Claim.history.filter(id__in={row.claim_id for _, row, _ in events})
    said = {(pk, at): text for pk, at, text in history.values_list("id", "revision", "statement")}
    for kind, row, detail in events:
        yield Setback(
            kind=kind,
            at=row.created_at,
            by=str(row.author),
            detail=detail,
            claim=row.claim,
            statement=said[row.claim_id, row.revision],
            since=_what_became_of(row.claim, row.revision, climb),
        )


def _nearest(miss: Examination) -> str:
    answers = EXAMINED.validate_python(miss.results)
    near = (a.location.nearest for a in answers if a.outcome is Outcome.MISS)
    return next((f"The nearest passage was “{passage.text}”" for passage in near if passage), "")


def _what_became_of(claim: Claim, revision: int, climb: Climb) -> str:
    if claim.withdrawn:
        return "withdrawn"
    if claim.name not in climb.claims:
        return "not marked in this document"
    return "revised" if claim.revision != revision else "set aside without a change to the claim"


def _rejections(document: Document, gate_kind: str) -> Iterator[Setback]:
    answers = GateAnswer.objects.filter(
        gate__project=document.project_id,
        gate__kind=gate_kind,
        gate__about__startswith=f"{document.line.slug}/",
        answer=REJECT.value,
    )
    for answer in answers.select_related("gate", "author"):
        detail = f"{answer.gate.about}: {answer.reason}"
        yield Setback("rejection", answer.created_at, str(answer.author), detail)
