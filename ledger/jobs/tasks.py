from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from ledger.jobs.models import IdempotencyKey, Job
from ledger.jobs.queue import hand_over
from ledger.jobs.running import due_jobs, run

STRAGGLERS_AT_ONCE = 100
KEPT_FOR = timedelta(days=30)


@shared_task
def run_job(job_id: str) -> None:
    run(job_id)


@shared_task
def hand_over_stragglers() -> None:
    for job_id in due_jobs().values_list("pk", flat=True)[:STRAGGLERS_AT_ONCE]:
        hand_over(job_id)


@shared_task
def forget_old_work() -> None:
    cutoff = timezone.now() - KEPT_FOR
    Job.objects.filter(finished_at__lt=cutoff).delete()
    IdempotencyKey.objects.filter(created_at__lt=cutoff).delete()
