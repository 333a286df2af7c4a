from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from django.db.models import Q, QuerySet

from ledger.gates.models import GateAnswer
from ledger.projects.models import Project
from research.lines.models import Line
from research.lines.snapshot import LineSnapshot
from verification.verdicts.models import Verdict
from verification.verdicts.snapshot import (
    BLOCKING,
    Judgement,
    ReaderRung,
    StrengthJudgement,
    VerdictSnapshot,
    standing_verdicts,
)

DISMISS_VERDICT = "dismiss-verdict"


def verdicts(project: Project) -> QuerySet[Verdict]:
    rows = Verdict.objects.filter(project=project).select_related("author", "claim__line")
    return rows.order_by("seq")


def dismissals(approvals: Iterable[GateAnswer]) -> dict[str, str]:
    """Who dismissed each verdict. A verdict never changes, so its dismissal never lapses."""
    return {a.gate.about: str(a.author) for a in approvals if a.gate.kind == DISMISS_VERDICT}


def verdicts_standing_in(
    line: Line, snapshot: LineSnapshot, dismissed: Callable[[], Mapping[str, str]]
) -> dict[str, tuple[VerdictSnapshot, ...]]:
    """By claim id. Whatever bears on a claim was given on its present words, wherever that was."""
    by_words: defaultdict[str, list[VerdictSnapshot]] = defaultdict(list)
    words = {claim.words for claim in snapshot.live_claims}
    # Most claims have no verdict when they are posted, and this is much the cheaper query.
    if not Verdict.objects.filter(words__in=words).exists():
        return {}
    bearing = Q(words__in=words) & (Q(claim__line=line) | Q(verdict__in=BLOCKING))
    dismissers = dismissed()
    for verdict in verdicts(line.project).filter(bearing):
        by_words[verdict.words].append(verdict_snapshot(verdict, dismissers))
    return {
        claim.id: standing_verdicts(claim, snapshot, by_words[claim.words])
        for claim in snapshot.live_claims
        if claim.words in by_words
    }


def verdict_snapshot(verdict: Verdict, dismissed: Mapping[str, str]) -> VerdictSnapshot:
    return VerdictSnapshot(
        id=str(verdict.pk),
        claim=verdict.claim.subject,
        revision=verdict.revision,
        words=verdict.words,
        rung=ReaderRung(verdict.rung),
        verdict=Judgement(verdict.verdict),
        strength_verdict=StrengthJudgement(verdict.strength_verdict),
        judge=str(verdict.author),
        reason=verdict.reason,
        passages=tuple(verdict.passages),
        premises=verdict.premises,
        dismissed_by=dismissed.get(verdict.subject),
    )
