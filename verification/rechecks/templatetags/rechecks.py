from django import template

from ledger.findings import Finding
from verification.builds.models import Build
from verification.rechecks import queries

register = template.Library()


@register.filter
def found_about(build: Build) -> list[Finding]:
    return queries.found_about(build.document.line.project, build)
