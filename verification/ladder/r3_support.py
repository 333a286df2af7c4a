"""r3-support: a reader found that the passage supports the sentence at its strength."""

from ledger.findings import Finding
from research.claims.snapshot import ClaimSnapshot
from verification.ladder import codes
from verification.ladder.facts import Facts, RungResult
from verification.verdicts.snapshot import Judgement, ReaderRung, VerdictSnapshot


def check_support(facts: Facts) -> RungResult:
    return read_verdicts(facts, ReaderRung.SUPPORT)


def read_verdicts(facts: Facts, rung: ReaderRung) -> RungResult:
    """A claim passes when every reader approved it: the gravest verdict is the one that counts."""
    result = RungResult()
    for claim in facts.line.live_claims:
        verdicts = [v for v in facts.verdicts.get(claim.id, ()) if v.rung is rung]
        objections = [verdict for verdict in verdicts if not verdict.approves]
        for verdict in objections:
            result.add(_objection(claim, verdict), claim.id)
        if not verdicts:
            result.unchecked += 1
            continue
        result.checked += 1
        if not objections:
            result.passed.add(claim.id)
    return result


def _objection(claim: ClaimSnapshot, verdict: VerdictSnapshot) -> Finding:
    judged = (
        claim.id if verdict.claim == claim.place.subject else f"the same words, as {verdict.claim},"
    )
    found = "overstated" if verdict.verdict is Judgement.SUPPORTED else verdict.verdict
    message = f"{verdict.judge} found {judged} {found}: {verdict.reason}"
    if not verdict.blocks:
        return codes.CLAIM_OVERSTATED.on(claim, message)
    fix = f"Revise the claim, or open a dismiss-verdict gate about {verdict.subject}."
    return codes.CLAIM_BLOCKING.on(claim, message, fix=fix)
