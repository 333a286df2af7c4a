from django.db.models import QuerySet

from ledger.models import find_spelt
from ledger.projects.models import Project
from research.lines.models import Line


def lines(project: Project) -> QuerySet[Line]:
    return Line.objects.filter(project=project).select_related("project", "author").order_by("seq")


def line_named(project: Project, slug: str) -> Line:
    rows = Line.objects.filter(project=project).select_related("project")
    return find_spelt(rows, "slug", slug)
