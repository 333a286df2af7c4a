"""A line or a project as a folder that can be checked with nothing else."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from uuid import UUID

from django.utils import timezone

from ledger.actors.models import Actor, ActorKind
from ledger.blobs.store import read_file
from ledger.canonical import sha256
from ledger.database import one_moment
from ledger.embargo.rules import is_marked
from ledger.log.queries import entries, log_signer, signed_checkpoint
from ledger.models import logged_models
from ledger.projects.models import Project
from research.bundles import layout
from research.bundles.crate import README_TEXT, Described, crate_metadata, title_of
from research.bundles.selection import withheld_records
from research.formats.archive import Entry
from research.lines.queries import line_named

JSON_LINES = "application/jsonl"
BYTES_A_PART = 20_000_000


def export_bundle(project: Project, line: str | None) -> Iterator[Entry]:
    with one_moment():
        withheld = withheld_records(project, line_named(project, line) if line else None)
        log, checkpoint = _Gathered(project, withheld), signed_checkpoint(project)
        humans = Actor.objects.filter(project=project, kind=ActorKind.HUMAN)
        people = sorted(humans.values_list("name", flat=True))
    signer = log_signer(project)
    contents = layout.Contents(
        project=project.slug,
        line=line,
        exported_at=timezone.now(),
        key=str(signer.key),
        file_fields=log.file_fields,
        withheld=log.withheld,
    )
    described = []
    for path, data, name, media_type in _parts(log, contents, checkpoint):
        described.append(Described(path, sha256(data), len(data), name, media_type))
        yield Entry(path, data)
    crate = crate_metadata(contents, described, people)
    sums = layout.sums_of({f.path: f.sha256 for f in described} | {layout.CRATE: sha256(crate)})
    yield Entry(layout.CRATE, crate)
    yield Entry(layout.SUMS, sums)
    yield Entry(layout.SEAL, signer.sign(layout.seal_text(sums)).encode())


class _Gathered:
    """The log, sorted into what a bundle shows of it and what it withholds."""

    def __init__(self, project: Project, reasons: dict[UUID, str]) -> None:
        self.file_fields = {
            str(model._meta.model_name): list(model.file_fields)
            for model in logged_models()
            if model.file_fields
        }
        self.leaves: list[bytes] = []
        self.records: defaultdict[str, list[bytes]] = defaultdict(list)
        self.withheld: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self.holders: dict[str, str] = {}
        for entry in entries(project).select_related("payload").iterator(500):
            self.leaves.append(entry.leaf())
            body, kind = bytes(entry.payload.body), entry.action.partition(".")[0]
            # An earlier revision keeps its marker after the writer has taken it out.
            own_reason = layout.EMBARGOED if is_marked(body) else None
            if reason := reasons.get(entry.subject, own_reason if body else layout.REDACTED):
                self._withhold(entry.seq, reason)
                continue
            self.records[kind].append(layout.record_line(entry.seq, entry.subject, body))
            for field in self.file_fields.get(kind, ()):
                if file_hash := json.loads(body)["record"].get(field):
                    self.holders.setdefault(file_hash, f"{kind}/{entry.subject}")

    def _withhold(self, seq: int, reason: str) -> None:
        runs = self.withheld[reason]
        first = runs.pop()[0] if runs and runs[-1][1] == seq - 1 else seq
        runs.append((first, seq))


def _parts(
    log: _Gathered, contents: layout.Contents, checkpoint: str
) -> Iterator[tuple[str, bytes, str, str]]:
    """Each file's path, bytes, name and media type."""
    readme = README_TEXT.format(title=title_of(contents))
    yield layout.README, readme.encode(), "How to read and check this", "text/markdown"
    yield layout.CONTENTS, contents.model_dump_json().encode(), "Contents", "application/json"
    yield layout.CHECKPOINT, checkpoint.encode(), "Signed checkpoint", "text/plain"
    for path, data in _in_parts(f"{layout.LOG}leaves", log.leaves):
        yield path, data, "Leaves of the log", JSON_LINES
    for kind, lines in log.records.items():
        for path, data in _in_parts(layout.RECORDS + kind, lines):
            yield path, data, f"Records: {kind}", JSON_LINES
    for file_hash, holder in log.holders.items():
        data = read_file(file_hash, holder)
        yield layout.FILES + file_hash, data, f"The file of {holder}", "application/octet-stream"


def _in_parts(stem: str, lines: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    parts = [bytearray()]
    for line in lines:
        if len(parts[-1]) > BYTES_A_PART:
            parts.append(bytearray())
        parts[-1] += line + b"\n"
    for number, part in enumerate(parts, 1):
        yield f"{stem}-{number:04}.jsonl", bytes(part)
