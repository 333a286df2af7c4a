"""A question about an embargoed record, its answer and its notice all tell of that record."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from ledger.actors.caller import Caller
from ledger.embargo.commands import hold_along
from ledger.embargo.queries import is_held
from ledger.embargo.rules import is_marked
from ledger.gates.models import Gate, GateAnswer
from ledger.log.writing import Log, records_written
from ledger.notices.messages import WITHHOLDERS
from ledger.notices.models import Item
from ledger.projects.models import Project


@receiver(records_written, sender=Gate)
def gates_written(caller: Caller, records: Sequence[Gate], **signal: Any) -> None:
    hold_along(Log(caller), {gate: gate.about for gate in records})


@receiver(records_written, sender=GateAnswer)
def answers_written(caller: Caller, records: Sequence[GateAnswer], **signal: Any) -> None:
    hold_along(Log(caller), {answer: answer.gate.about for answer in records})


def _withholds(project: Project, item: Item) -> bool:
    return is_marked(f"{item.subject} {item.message}") or is_held(project, item.subject)


WITHHOLDERS.append(_withholds)
