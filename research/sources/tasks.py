"""What follows a write: the text of each new version, and the rules for each citation."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.dispatch import receiver

from ledger.actors.caller import Caller
from ledger.actors.commands import process_caller
from ledger.blobs.store import put_file, read_file
from ledger.findings import Refusal, refuse_on
from ledger.jobs.models import Job
from ledger.jobs.queue import job_kind
from ledger.log.writing import records_written, writing
from research.sources.citing import CITATION_RULES, asked, index
from research.sources.extraction import extract
from research.sources.models import Extraction, Reference, Source, SourceVersion
from research.sources.snapshot import Coverage, Custody
from research.sources.text import SourceText


@job_kind("extract")
def extraction_job(job: Job, version: str) -> None:
    extract_once(SourceVersion.objects.get(pk=version))


@receiver(records_written, sender=SourceVersion)
def queue_extraction(caller: Caller, records: Sequence[SourceVersion], **signal: Any) -> None:
    for version in records:
        extraction_job.queue(caller.project, version=str(version.pk))


@receiver(records_written, sender=Source)
@receiver(records_written, sender=Reference)
def citations_written(caller: Caller, records: Sequence[Source | Reference], **signal: Any) -> None:
    # Asked here, in the write's own transaction, so that no importer can go round the rules.
    refuse_on(asked(CITATION_RULES, caller.project, index(records)))


def extract_once(version: SourceVersion) -> None:
    done = Extraction.objects.filter(version=version)
    if done.exists():
        return
    coverage = _extracted(version, read_file(version.sha256, version.source.subject))
    with writing(process_caller(version.project, "extractor")) as log:
        # Another worker may have finished the same version meanwhile.
        if not done.exists():
            log.add(Extraction(version=version, **asdict(coverage)))


def _extracted(version: SourceVersion, data: bytes) -> Coverage:
    try:
        if version.custody == Custody.SUPPLIED:
            text = SourceText.supplied(data.decode(), version.stated_complete)
        else:
            text = extract(data, version.media_type)
    except Refusal as refusal:
        return Coverage(failure=str(refusal))
    return Coverage.of(text, put_file(text.to_bytes()))
