from datetime import datetime
from uuid import UUID

from ledger.findings import Finding
from ledger.shapes import Reply


class ScheduleReply(Reply):
    kind: str
    finds: str
    hours: float
    """Between two runs. 0 means that it is switched off."""
    last_at: datetime | None
    next_at: datetime | None
    findings: list[Finding]
    """Those of the last run that no one has dealt with."""


class ConcernReply(Reply):
    recheck: str
    finding: Finding
    source: str | None
    claims: list[str]
    documents: list[str]
    builds: list[UUID]
    """The clean builds that were made from it."""
