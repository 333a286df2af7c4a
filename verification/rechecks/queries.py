"""What needs attention: what the re-checks found, and no one has dealt with since."""

from dataclasses import dataclass

from ledger.findings import Finding, Severity
from ledger.projects.models import Project
from research.claims.models import Claim
from research.documents.models import Document
from research.sources.models import Source
from verification.builds.models import Build
from verification.rechecks.reach import Reach, inputs_of
from verification.rechecks.schedule import schedules


@dataclass(frozen=True)
class Concern(Reach):
    """One finding, with the source, claims, documents and clean builds that it reaches."""

    recheck: str
    finding: Finding


def needs_attention(project: Project) -> list[Concern]:
    """The gravest first."""
    concerns = [
        Concern(project, finding.subject, name, finding)
        for name, schedule in schedules(project).items()
        for finding in schedule.standing
    ]
    return sorted(concerns, key=lambda concern: list(Severity).index(concern.finding.severity))


def never_run(project: Project) -> list[str]:
    return [name for name, schedule in schedules(project).items() if not schedule.last]


def found_about(project: Project, record: Source | Claim | Document | Build) -> list[Finding]:
    """What needs attention in this record, or in anything that it rests on."""
    runs = [(each.kind, each.last.found) for each in schedules(project).values() if each.last]
    if not any(found for _, found in runs):
        return []
    inputs = inputs_of(record)
    return [
        finding
        for kind, found in runs
        if (near := [each for each in found if each.subject.partition("/versions/")[0] in inputs])
        for finding in kind.still(project, near)
    ]
