from uuid import UUID

from django.urls import path

from ledger.api.endpoints import ProjectView, endpoint
from ledger.findings import Finding
from ledger.jobs.models import Job, JobState
from ledger.models import find
from ledger.shapes import Reply


class JobReply(Reply):
    id: UUID
    kind: str
    state: JobState
    attempts: int
    findings: list[Finding]


class Accepted(Reply):
    job: UUID


class JobView(ProjectView):
    @endpoint("read_job")
    def get(self, job: UUID) -> JobReply:
        """The state of work that the server accepted and, if it failed, why."""
        return JobReply.read(find(Job.objects.filter(project=self.project), str(job), pk=job))


urlpatterns = [path("jobs/<uuid:job>/", JobView.as_view(), name="job")]
