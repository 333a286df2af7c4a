from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from ledger.actors.models import Invitation
from ledger.actors.resetting import email_reset_link  # noqa: F401  (a kind of job)


@shared_task
def forget_expired_secrets() -> None:
    SessionStore.clear_expired()
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
