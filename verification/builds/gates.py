from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.utils.crypto import salted_hmac

from ledger.actors.caller import Caller
from ledger.canonical import digest
from ledger.gates.kinds import Choice, GateKind, Question, subject_parts
from ledger.gates.models import Gate, GateAnswer
from ledger.gates.queries import approves
from ledger.log.writing import writing
from ledger.projects.models import Project
from research.claims.queries import claims
from research.documents import markup
from research.documents.models import Document
from research.documents.queries import document_named
from verification.builds.integrity import Integrity
from verification.builds.policy import SPOT_CHECK_CLAIMS
from verification.builds.setbacks import setbacks
from verification.ladder.queries import climb_document
from verification.verdicts.commands import add_verdict
from verification.verdicts.shapes import Reading
from verification.verdicts.snapshot import Judgement, ReaderRung, StrengthJudgement

G3_INTEGRITY = "g3-integrity"
UNMARKED_SAMPLE = 3

CHECKED = Choice("checked", "Checked: the sampled claims hold")
OVERRIDE = Choice(
    "override", "Override: let it be built as it is", needs_reason=True, allows_unread=True
)


class IntegrityGate(GateKind):
    """A person answers for a document before it may be built clean."""

    name = G3_INTEGRITY
    template = "builds/integrity_gate.html"
    small = False

    def admit(self, project: Project, subject: str, proposal: Mapping[str, Any]) -> None:
        document_at(project, subject)

    def ask(self, gate: Gate) -> Question:
        document = document_at(gate.project, gate.about)
        integrity = Integrity(climb_document(document))
        climb, count = integrity.climb, len(integrity.climb.live)
        earlier = _earlier_approval(gate, integrity)
        rank = partial(_rank, document)
        asked = _claims_to_ask(integrity, earlier)
        sample = sorted(asked, key=rank)[: SPOT_CHECK_CLAIMS.of(gate.project)]
        prose = sorted(_prose_to_ask(document, integrity, earlier), key=lambda s: rank(s.text))
        return Question(
            title=document.title,
            content=integrity.content,
            approvals=[OVERRIDE if integrity.shortfalls else CHECKED],
            items=sample,
            weight=1 + count,
            blocks=f"The clean build of a document with {count} claim{'s' * (count != 1)}",
            context={
                "document": document,
                "integrity": integrity,
                "sample": [climb.claims[name] for name in sample],
                "unmarked_sample": prose[:UNMARKED_SAMPLE],
                "earlier_approval": earlier,
                "changed": asked if earlier else [],
                # Called by the template, so that only the gate's own page pays for it.
                "setbacks": partial(setbacks, document, climb, self.name),
            },
        )

    def carry_out(
        self, caller: Caller, gate: Gate, *, answer: str, reason: str, failed: Sequence[str]
    ) -> None:
        document = document_at(gate.project, gate.about)
        line = climb_document(document).line
        # What the person failed is the passage as the gate showed it, so they copy none.
        reading = Reading(
            rung=ReaderRung.SUPPORT,
            verdict=Judgement.UNSUPPORTED,
            strength_verdict=StrengthJudgement.OVERSTATED,
            reason=reason,
        )
        with writing(caller) as log:
            for row in claims(document.line).filter(name__in=failed):
                add_verdict(log, row, line.claims[row.name], line, reading)


def document_at(project: Project, subject: str) -> Document:
    return document_named(project, *subject_parts(subject, "LINE/documents/SLUG"))


def _rank(document: Document, item: str) -> str:
    """Keyed with the server's secret, so no author can foresee the sample or have it redrawn."""
    return salted_hmac("spot-check", f"{document.line_id}/{item}", algorithm="sha256").hexdigest()


def _earlier_approval(gate: Gate, integrity: Integrity) -> GateAnswer | None:
    """The last answer about other content than the present, if that answer was a yes."""
    present = digest(integrity.content)
    earlier = [a for a in gate.answers.all() if present not in (a.digest, a.holds_for)]
    last = max(earlier, key=lambda answer: answer.seq, default=None)
    return last if last and last.shown and approves(last) else None


def _claims_to_ask(integrity: Integrity, earlier: GateAnswer | None) -> list[str]:
    """After a change, only what changed; but all of them if the last spot check was skipped."""
    if earlier is None or earlier.unread:
        return [claim.id for claim in integrity.climb.line.live_claims]
    return integrity.changed_since(earlier.shown)


def _prose_to_ask(
    document: Document, integrity: Integrity, earlier: GateAnswer | None
) -> list[markup.Sentence]:
    if earlier is None:
        return integrity.unmarked
    then = document.history.filter(revision=earlier.shown["document"]["revision"]).first()
    seen = {sentence.text for sentence in markup.parse(then.text).unmarked}
    return [sentence for sentence in integrity.unmarked if sentence.text not in seen]
