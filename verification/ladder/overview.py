"""A project at a glance, for a caller who has just arrived."""

from typing import Self

from ledger.actors.caller import Caller
from ledger.api.me import MeReply
from ledger.embargo.queries import sees_embargoed
from ledger.gates.queries import inbox
from ledger.gates.replies import GateReply
from ledger.shapes import Reply
from research.lines.queries import lines
from verification.ladder.climb import Status
from verification.ladder.statuses import status_counts


class LineOverview(Reply):
    slug: str
    question: str
    claims: dict[Status, int]
    """A claim that is due to be checked counts as unverified."""


class Overview(MeReply):
    lines: list[LineOverview]
    gates: list[GateReply]
    """Those that wait for a person."""

    @classmethod
    def seen_by(cls, caller: Caller) -> Self:
        every = list(lines(caller.project))
        counts = status_counts(every)
        return cls.read(
            MeReply.of(caller),
            lines=[LineOverview.read(line, claims=counts[line.pk]) for line in every],
            gates=list(map(GateReply.of, inbox(caller.project, embargoed=sees_embargoed(caller)))),
        )
