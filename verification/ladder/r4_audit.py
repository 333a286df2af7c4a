"""r4-audit: another reader argued the other way. That they are another is checked on writing."""

from verification.ladder.facts import Facts, RungResult
from verification.ladder.r3_support import read_verdicts
from verification.verdicts.snapshot import ReaderRung


def check_audit(facts: Facts) -> RungResult:
    return read_verdicts(facts, ReaderRung.AUDIT)
