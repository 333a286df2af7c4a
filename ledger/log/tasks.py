"""Telling the database's planner how large the tables have grown, each time that a log doubles.

SQLite never gathers statistics by itself, and without them it reads a whole line to find one claim.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.dispatch import receiver

from ledger.actors.caller import Caller
from ledger.database import write_transaction
from ledger.jobs.models import Job
from ledger.jobs.queue import job_kind
from ledger.log.writing import records_written
from ledger.models import Logged

FIRST_AT = 1024


@receiver(records_written)
def log_grown(caller: Caller, records: Sequence[Logged], **signal: Any) -> None:
    before, after = records[0].last_seq - 1, records[-1].last_seq
    doubled = after >= FIRST_AT and after.bit_length() > before.bit_length()
    if doubled and connection.vendor == "sqlite":
        analyze_job.queue(caller.project)


@job_kind("analyze")
def analyze_job(job: Job) -> None:
    with write_transaction(), connection.cursor() as cursor:
        # Dropping them changes the schema, which is what makes other connections read them again.
        cursor.execute("DROP TABLE IF EXISTS sqlite_stat1")
        cursor.execute("ANALYZE")
