from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from research.claims.snapshot import ClaimSnapshot
from research.lines.snapshot import LineSnapshot


class ReaderRung(StrEnum):
    SUPPORT = "r3-support"
    AUDIT = "r4-audit"


class Judgement(StrEnum):
    """From the kindest to the gravest."""

    SUPPORTED = "supported"
    PARTIALLY_SUPPORTED = "partially-supported"
    UNSUPPORTED = "unsupported"
    MISATTRIBUTED = "misattributed"
    CONTRADICTED = "contradicted"


BLOCKING = (Judgement.UNSUPPORTED, Judgement.MISATTRIBUTED, Judgement.CONTRADICTED)


class StrengthJudgement(StrEnum):
    ALIGNED = "aligned"
    OVERSTATED = "overstated"
    UNDERSTATED = "understated"


@dataclass(frozen=True)
class VerdictSnapshot:
    id: str
    # The subject of the claim that was judged, and what it was at the time.
    claim: str
    revision: int
    words: str
    rung: ReaderRung
    verdict: Judgement
    strength_verdict: StrengthJudgement
    judge: str
    reason: str = ""
    passages: tuple[str, ...] = ()
    premises: Mapping[str, int] = field(default_factory=dict)
    dismissed_by: str | None = None

    @property
    def subject(self) -> str:
        return f"{self.claim}/verdicts/{self.id}"

    @property
    def blocks(self) -> bool:
        return self.verdict in BLOCKING

    @property
    def approves(self) -> bool:
        """The passage supports the whole sentence, at its strength."""
        overstated = self.strength_verdict is StrengthJudgement.OVERSTATED
        return self.verdict is Judgement.SUPPORTED and not overstated


def premise_revisions(claim: ClaimSnapshot, line: LineSnapshot) -> dict[str, int]:
    return {name: premise.revision for name, premise in line.with_premises(claim.premises).items()}


def standing_verdicts(
    claim: ClaimSnapshot, line: LineSnapshot, verdicts: Iterable[VerdictSnapshot]
) -> tuple[VerdictSnapshot, ...]:
    """Of verdicts in the order given, those that bear on the claim as it is now.

    A reader's later verdict replaces their earlier one, unless that one blocks. A blocking
    verdict also follows the same words to any other claim.
    """
    standing: dict[object, VerdictSnapshot] = {}
    for verdict in verdicts:
        if verdict.claim == claim.place.subject:
            judged = (verdict.revision, verdict.premises)
            applies = judged == (claim.revision, premise_revisions(claim, line))
        else:
            applies = verdict.blocks and verdict.words == claim.words
        if applies and not verdict.dismissed_by:
            standing[verdict.id if verdict.blocks else (verdict.judge, verdict.rung)] = verdict
    return tuple(standing.values())
