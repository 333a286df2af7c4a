from collections.abc import Mapping
from typing import Any

from ledger.findings import Refusal
from ledger.gates.kinds import Choice, GateKind, Question, subject_parts
from ledger.gates.models import Gate
from ledger.projects.models import Project
from research.claims.models import Claim
from research.claims.queries import claim_named
from research.claims.results import EvidenceReply
from research.sources.matching import Outcome
from verification.ladder.climb import Climb
from verification.ladder.codes import NOTHING_TO_CONFIRM
from verification.ladder.queries import CONFIRM_QUOTE, climb_claims, confirmed_content
from verification.ladder.report import evidence_replies


class ConfirmQuote(GateKind):
    """A person who sees on the page that the text layer is at fault stands in for the machine."""

    name = CONFIRM_QUOTE
    template = "ladder/confirm_gate.html"

    def admit(self, project: Project, subject: str, proposal: Mapping[str, Any]) -> None:
        claim = claim_at(project, subject)
        if not quotes_in_doubt(climb_claims(claim.line, [claim.name]), claim):
            raise Refusal(NOTHING_TO_CONFIRM.on(subject))

    def ask(self, gate: Gate) -> Question:
        claim = claim_at(gate.project, gate.about)
        climb = climb_claims(claim.line, [claim.name])
        quotes = quotes_in_doubt(climb, claim)
        confirm = Choice("confirm", "The page has these exact words", needs_reason=True)
        return Question(
            title=f"Is the quote of {claim.name} on the page?",
            content=confirmed_content(climb.claims[claim.name].claim),
            approvals=[confirm] if quotes else [],
            blocks="One claim",
            context={"claim": claim, "quotes": quotes},
        )


def claim_at(project: Project, subject: str) -> Claim:
    return claim_named(project, *subject_parts(subject, "LINE/claims/ID"))


def quotes_in_doubt(climb: Climb, claim: Claim) -> list[EvidenceReply]:
    """The quotes that were not located, provided that each has a stored file to look at."""
    assessed = climb.claims[claim.name]
    doubted = [
        quote
        for quote in evidence_replies(assessed, climb.line)
        if quote.quote and quote.outcome is not Outcome.LOCATED
    ]
    can_look = all(quote.custody for quote in doubted)
    return doubted if can_look and not (assessed.pending or claim.withdrawn) else []
