import logging
import os

from celery import Celery
from celery.signals import celeryd_init, setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ledger.settings")

app = Celery("claimledger")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread, and jobs are handed over from request threads.
app.set_default()


@celeryd_init.connect
@setup_logging.connect
def keep_our_logging(**_: object) -> None:
    """Celery leaves the handlers of LOGGING alone only if `setup_logging` has a receiver."""
    logging.captureWarnings(True)
