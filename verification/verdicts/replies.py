from collections.abc import Iterable

from ledger.gates.queries import last_approvals
from research.claims.models import Claim
from verification.ladder.queries import assess
from verification.verdicts.models import Verdict
from verification.verdicts.queries import DISMISS_VERDICT, dismissals
from verification.verdicts.shapes import VerdictReply


def verdict_replies(claim: Claim, verdicts: Iterable[Verdict]) -> list[VerdictReply]:
    standing = {verdict.id for verdict in assess(claim).verdicts}
    dismissed = dismissals(last_approvals(claim.line.project, [DISMISS_VERDICT]))
    return [
        VerdictReply.read(
            verdict,
            judge=str(verdict.author),
            self_read=str(verdict.author) in claim.authors,
            standing=str(verdict.pk) in standing,
            dismissed_by=dismissed.get(verdict.subject),
        )
        for verdict in verdicts
    ]
