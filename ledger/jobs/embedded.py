"""A Celery worker and beat as threads of the server's process."""

import threading
from collections.abc import Callable
from uuid import uuid4

from celery.beat import Scheduler, Service
from celery.worker import WorkController, state
from kombu.exceptions import OperationalError

from ledger.celery import app
from ledger.cli.codes import BROKER_UNREACHABLE
from ledger.findings import Refusal
from ledger.jobs.queue import hand_over
from ledger.jobs.running import due_jobs

# More than the cores, so that a few long extractions do not hold up every short check.
THREADS = 4


class EmbeddedWorker:
    def __init__(self, *, on_exit: Callable[[], None]) -> None:
        self.on_exit = on_exit
        self.has_exited = False
        self.beat = Service(app, scheduler_cls=Scheduler)
        self.thread = threading.Thread(target=self._work, name="worker", daemon=True)

    def start(self) -> None:
        try:
            with app.connection_for_write() as broker:
                broker.ensure_connection(max_retries=0)
        except OperationalError as error:
            message = f"Redis does not answer: {error}"
            raise Refusal(BROKER_UNREACHABLE.on("REDIS_URL", message)) from error
        self.worker = WorkController(
            app=app,
            pool="threads",
            concurrency=THREADS,
            # No limit. The loop acknowledges only between waits of two seconds for a message, so
            # with a limit it would stall that long each time the limit was reached.
            prefetch_multiplier=0,
            use_eventloop=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        self.thread.start()
        threading.Thread(target=self.beat.start, name="beat", daemon=True).start()
        for job_id in due_jobs().values_list("pk", flat=True):
            hand_over(job_id)

    def stop(self) -> None:
        """Let running jobs finish. The others stay queued in their rows."""
        self.beat.stop()
        state.should_stop = 0  # type: ignore[assignment]  # The exit status to stop with.
        # The loop waits for a message twice more before it stops. These name no job.
        hand_over(uuid4())
        hand_over(uuid4())
        self.thread.join()

    def _work(self) -> None:
        try:
            self.worker.start()
        finally:
            self.has_exited = True
            self.on_exit()
