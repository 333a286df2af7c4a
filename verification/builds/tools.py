from typing import Any

from django.conf import settings
from django.urls import reverse

from ledger.actors.caller import Caller
from ledger.findings import Finding, Refusal
from ledger.jobs.models import Job, JobState
from ledger.mcp import tool, waited
from ledger.shapes import Name, Slug, adapter
from research.documents.queries import document_named
from verification.builds.queries import builds
from verification.builds.shapes import BuildOrder
from verification.builds.tasks import request_build
from verification.ladder.queries import climb_document


class DocumentBuildOrder(BuildOrder):
    line: Slug
    document: Name


@tool("build", writes=True)
def _build(caller: Caller, given: DocumentBuildOrder) -> dict[str, Any]:
    """Build a document as a file. The last step is draft=clean, which asks a person to approve it.

    Until one has, it is refused with `gate-unanswered` and a `gate_url`. If that is its only
    finding, your work is done: give the person that url, and call this again once they have
    answered. Any later edit lapses their answer. draft=watermark needs no one, and says on its
    face that it is a draft.
    """
    document = document_named(caller.project, given.line, given.document)
    waited(lambda: climb_document(document), lambda climb: not climb.pending)
    order = BuildOrder(**given.model_dump(exclude={"line", "document"}))
    queued = request_build(caller=caller, document=document, order=order)
    job = waited(
        lambda: Job.objects.get(pk=queued.pk),
        lambda job: job.state in (JobState.DONE, JobState.FAILED),
    )
    if job.state == JobState.FAILED:
        raise Refusal(*adapter(list[Finding]).validate_python(job.findings))
    result = {"subject": f"builds/{job.pk}", "state": job.state, "draft": given.draft}
    if job.state != JobState.DONE:
        return result | {"next_step": f"Fetch jobs/{job.pk} until it is done, then the subject."}
    route = reverse("api:build-file", kwargs={"project": caller.project.slug, "build": job.pk})
    manifest = builds(caller.project).get(pk=job.pk).manifest
    said = {name: manifest.get(name) for name in ("statuses", "custody", "shortfalls", "answered")}
    return result | said | {"url": f"{settings.PUBLIC_URL}{route}"}
