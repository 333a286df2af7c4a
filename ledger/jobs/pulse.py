"""A worker and beat answer no requests, so a health check asks when each last touched a file."""

from pathlib import Path

from celery.signals import after_task_publish, beat_init, heartbeat_sent
from django.conf import settings


@heartbeat_sent.connect
def pulse(**_: object) -> None:
    if settings.PULSE_FILE:
        Path(settings.PULSE_FILE).touch()


@beat_init.connect
def pulse_with_each_task_sent(**_: object) -> None:
    after_task_publish.connect(pulse)
