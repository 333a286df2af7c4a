"""When each re-check last ran, and when it is next due. Both follow from the runs on record."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max
from django.utils import timezone

from ledger.findings import Finding
from ledger.projects.models import Project
from ledger.rechecking import Recheck
from verification.rechecks.codes import RECHECK_FAILED
from verification.rechecks.models import Run


@dataclass(frozen=True)
class Schedule:
    project: Project
    kind: Recheck
    last: Run | None

    @property
    def next_at(self) -> datetime | None:
        period = self.kind.period(self.project)
        return (self.last or self.project).created_at + period if period else None

    @property
    def is_due(self) -> bool:
        return self.next_at is not None and self.next_at <= timezone.now()

    @property
    def is_wanted(self) -> bool:
        """Beat leaves a new project one period in peace, but whoever asks need not wait for it."""
        return self.is_due or (self.last is None and self.next_at is not None)

    @property
    def next_number(self) -> int:
        return self.last.number + 1 if self.last else 1

    @property
    def standing(self) -> list[Finding]:
        found = self.last.found if self.last else []
        crashes = [each for each in found if each.code == RECHECK_FAILED.name]
        others = [each for each in found if each.code != RECHECK_FAILED.name]
        return [*(self.kind.still(self.project, others) if others else ()), *crashes]


def schedules(project: Project) -> dict[str, Schedule]:
    runs = Run.objects.filter(project=project)
    newest = runs.values("kind").annotate(newest=Max("seq")).values("newest")
    # Beat asks every few seconds, and needs only the times.
    last = {run.kind: run for run in runs.filter(seq__in=newest).defer("findings")}
    kinds = sorted(Recheck.catalogue.items())
    return {name: Schedule(project, kind, last.get(name)) for name, kind in kinds}
