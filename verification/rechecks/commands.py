import logging

from django.urls import reverse

from ledger.actors.caller import Caller
from ledger.actors.commands import process_caller
from ledger.canonical import digest
from ledger.findings import Finding, Severity
from ledger.log.writing import writing
from ledger.notices.models import Item
from ledger.notices.tasks import notify
from verification.rechecks.codes import RECHECK_FAILED
from verification.rechecks.models import FINDINGS, Run
from verification.rechecks.schedule import Schedule, schedules

logger = logging.getLogger(__name__)

NEEDS_ATTENTION = "needs-attention"


def run_recheck(schedule: Schedule) -> Run:
    """Make the schedule's next run, and give notice of what is new in it."""
    project, name = schedule.project, schedule.kind.name
    caller, earlier = process_caller(project, "recheck"), schedule.standing
    found = list(dict.fromkeys(_looked(caller, schedule, earlier)))
    with writing(caller) as log:
        # Of two workers that made the same run, the second finds it recorded.
        if (last := schedules(project)[name].last) and last != schedule.last:
            return last
        findings = FINDINGS.dump_python(found, mode="json")
        run = log.add(Run(kind=name, number=schedule.next_number, findings=findings))
        known = set(earlier)
        news = (
            each for each in found if each not in known and each.severity is not Severity.UNCHECKED
        )
        notify(project, NEEDS_ATTENTION, (_item(run, finding) for finding in news))
        return run


def _looked(caller: Caller, schedule: Schedule, earlier: list[Finding]) -> list[Finding]:
    try:
        return list(schedule.kind.look(caller))
    except Exception:
        logger.exception("The %s re-check of %s crashed.", schedule.kind.name, caller.project)
        return [*earlier, RECHECK_FAILED.on(f"rechecks/{schedule.kind.name}")]


def _item(run: Run, finding: Finding) -> Item:
    return Item(
        key=digest([str(run.pk), finding.code, finding.subject, finding.message]),
        code=finding.code,
        subject=finding.subject,
        message=finding.message,
        path=reverse("attention", args=[run.project.slug]),
    )
