from ledger.actors.caller import Caller
from ledger.actors.models import Role
from ledger.findings import refuse_on
from ledger.log.writing import Log, require_role
from research.claims.models import Claim
from research.claims.snapshot import ClaimSnapshot
from research.lines.commands import writing_to
from research.lines.snapshot import LineSnapshot
from verification.ladder.commands import climb_now, extract_for
from verification.ladder.queries import stored_locators
from verification.verdicts.models import Lease, Verdict
from verification.verdicts.rules import evidence_findings, reading_findings
from verification.verdicts.shapes import Reading
from verification.verdicts.snapshot import premise_revisions


def record_verdict(*, caller: Caller, claim: Claim, reading: Reading) -> Verdict:
    """Record a reader's judgement of the claim as the caller loaded it."""
    reading = reading.model_copy(update={"revision": reading.revision or claim.revision})
    require_role(caller, Role.CONTRIBUTOR)
    extract_for(claim.line, [claim.name])
    # The lock comes first, so the claim cannot be reworded between the check and the write.
    with writing_to(claim.line, caller, judging=True) as log:
        climb = climb_now(claim.line, [claim.name])
        line, assessed = climb.line, climb.claims[claim.name]
        refuse_on(
            reading_findings(assessed, reading, str(caller.actor)),
            evidence_findings(assessed, reading, line, stored_locators(line)),
        )
        Lease.objects.filter(claim=claim, reader=caller.actor).delete()
        return add_verdict(log, claim, assessed.claim, line, reading)


def add_verdict(
    log: Log, row: Claim, claim: ClaimSnapshot, line: LineSnapshot, reading: Reading
) -> Verdict:
    return log.add(
        Verdict(
            claim=row,
            revision=claim.revision,
            words=claim.words,
            premises=premise_revisions(claim, line),
            rung=reading.rung,
            verdict=reading.verdict,
            strength_verdict=reading.strength_verdict,
            reason=reading.reason,
            passages=reading.passages,
            judge_said=reading.judge or "",
        )
    )
