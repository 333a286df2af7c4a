"""Recompute a project's log, and hold every row, history row and file against it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.utils.encoding import force_bytes
from rfc8785 import CanonicalizationError

from ledger.blobs.store import REDACTED_FILE, file_findings
from ledger.canonical import canonical, sha256
from ledger.database import one_moment
from ledger.findings import Finding
from ledger.log.codes import GUARDS_MISSING, LOG_BROKEN, ROW_DIFFERS, ROW_UNLOGGED
from ledger.log.guards import unguarded_tables
from ledger.log.merkle import Tree
from ledger.log.models import Entry, Redaction
from ledger.log.queries import entries, log_size
from ledger.log.writing import logged_form
from ledger.models import Logged, Part, logged_models, part_models
from ledger.projects.models import Project

CHUNK = 500

Parts = Mapping[tuple[UUID, int], list[Part]]


@dataclass(frozen=True)
class AuditReport:
    project: str
    entries: int
    files: int
    root: str
    findings: list[Finding]


def audit_project(project: Project) -> AuditReport:
    with one_moment():
        return _Audit(project).run()


def guard_findings() -> Iterator[Finding]:
    if tables := unguarded_tables(connection):
        yield GUARDS_MISSING.on("database", f"No trigger protects {', '.join(tables)}.")


def lost_project_findings() -> Iterator[Finding]:
    """A log whose project row is gone, which no audit of a project would look at."""
    lost = Entry.objects.exclude(project__in=Project.objects.all()).order_by("project_id")
    for project_id in lost.values_list("project_id", flat=True).distinct():
        message = f"The row of project {project_id} is missing, and its log is still here."
        yield ROW_DIFFERS.on(f"projects/{project_id}", message)


class _Audit:
    """Reads the database as it stood at one moment, so the server may go on writing meanwhile."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.size = log_size(project)
        self.tree = Tree()
        self.tree_holds = True
        self.models = {m._meta.model_name: m for m in logged_models()}
        self.part_models = part_models()
        self.writes: set[tuple[UUID, int]] = set()
        self.latest: dict[UUID, int] = {}
        self.files: dict[str, str] = {}
        redactions = Redaction.objects.filter(project=project).values_list("target", "remains")
        self.remains = {
            (target, int(seq)): left
            for target, states in redactions
            for seq, left in states.items()
        }

    def run(self) -> AuditReport:
        findings: list[Finding] = []
        logged = entries(self.project).filter(seq__lte=self.size)
        for subject, seq in logged.values_list("subject", "seq").iterator():
            self.writes.add((subject, seq))
            self.latest[subject] = seq
        stream = logged.select_related("payload").iterator(CHUNK)
        while chunk := list(islice(stream, CHUNK)):
            findings += self._tree_findings(chunk)
            findings += self._row_findings(chunk)
        findings += self._unlogged_findings()
        for file_hash, holder in self.files.items():
            findings += file_findings(file_hash, holder)
        return AuditReport(
            self.project.slug, self.size, len(self.files), self.tree.root.hex(), findings
        )

    def _tree_findings(self, chunk: Iterable[Entry]) -> Iterator[Finding]:
        for entry in chunk:
            expected = self.tree.size + 1
            column = self.tree.append(entry.leaf())
            # Every later subtree root follows from the first break, so only that one is named.
            if self.tree_holds and entry.seq != expected:
                self.tree_holds = False
                yield LOG_BROKEN.on(f"log/{expected}", f"Entry {expected} is missing from the log.")
            elif self.tree_holds and column != force_bytes(entry.column):
                self.tree_holds = False
                yield LOG_BROKEN.on(str(entry), f"Entry {entry.seq} was changed.")
            if self._record(entry) is None:
                yield LOG_BROKEN.on(str(entry), f"The payload of entry {entry.seq} was changed.")

    def _row_findings(self, chunk: Sequence[Entry]) -> Iterator[Finding]:
        by_kind: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in chunk:
            by_kind[entry.kind].append(entry)
        for kind, written in by_kind.items():
            if (model := self.models.get(kind)) is None:
                yield LOG_BROKEN.on(str(written[0]), f"No kind of record is called {kind}.")
                continue
            subjects = {entry.subject for entry in written}
            seqs = [entry.seq for entry in written]
            rows = model._default_manager.in_bulk(subjects)
            past = model.history.filter(id__in=subjects, last_seq__in=seqs)
            history = {(row.id, row.last_seq): row for row in past}
            parts = self._parts(model, subjects, seqs)
            for entry in written:
                yield from self._history_findings(entry, history, parts)
                if entry.seq == self.latest[entry.subject]:
                    yield from self._present_findings(entry, rows.get(entry.subject), parts)

    def _history_findings(
        self, entry: Entry, history: Mapping[tuple[UUID, int], Any], parts: Parts
    ) -> Iterator[Finding]:
        if (row := history.get((entry.subject, entry.seq))) is None:
            yield ROW_DIFFERS.on(str(entry), f"The history row of {_named(entry)} is missing.")
            return
        state = row.instance
        fields = self._differences(entry, state, parts)
        if (row.history_user_id, row.history_date) != (entry.actor_id, entry.at):
            fields.append("who wrote it or when")
        if fields:
            yield self._differs(entry, state, row._meta.db_table, fields)
        hashes = {getattr(state, field) for field in state.file_fields} - {"", REDACTED_FILE}
        self.files.update({file_hash: _subject(state) for file_hash in hashes})

    def _present_findings(
        self, entry: Entry, row: Logged | None, parts: Parts
    ) -> Iterator[Finding]:
        if row is None:
            yield ROW_DIFFERS.on(str(entry), f"The row of {_named(entry)} is missing.")
        else:
            fields = self._differences(entry, row, parts)
            if fields := fields + ["last_seq"] * (row.last_seq != entry.seq):
                yield self._differs(entry, row, row._meta.db_table, fields)

    def _differences(self, entry: Entry, row: Logged, parts: Parts) -> list[str]:
        own_parts = parts.get((entry.subject, entry.seq), [])
        if (record := self._record(entry)) is None:
            return []
        stored = logged_form(row, own_parts)
        lists = {model.logged_as for model in self.part_models if model.owner_model() is type(row)}
        return [
            name
            for name in {*record, *lists}
            if not (_same_parts if name in lists else _same)(record.get(name), stored.get(name))
        ]

    def _unlogged_findings(self) -> Iterator[Finding]:
        tables: list[tuple[Any, str, str, str]] = [
            (manager, model.project_field, "id", "last_seq")
            for model in self.models.values()
            for manager in (model._default_manager, model.history)
        ]
        tables += [
            (model._default_manager, f"{model.owner_field}__project", model.owner_field, "seq")
            for model in self.part_models
        ]
        for manager, project_field, subject, seq in tables:
            rows = manager.filter(**{project_field: self.project.pk}).values_list(subject, seq)
            for write in rows.iterator():
                if write not in self.writes:
                    table = manager.model._meta.db_table
                    message = f"{table} has a row for {write[0]} that no log entry wrote."
                    yield ROW_UNLOGGED.on(f"{table}/{write[0]}", message)

    def _parts(self, model: type[Logged], subjects: set[UUID], seqs: list[int]) -> Parts:
        parts: defaultdict[tuple[UUID, int], list[Part]] = defaultdict(list)
        for part_model in self.part_models:
            if part_model.owner_model() is model:
                owned = {f"{part_model.owner_field}__in": subjects, "seq__in": seqs}
                for part in part_model._default_manager.filter(**owned).order_by("pk"):
                    parts[part.owner_pk, part.seq].append(part)
        return parts

    def _record(self, entry: Entry) -> dict[str, Any] | None:
        # SQLite lets an UPDATE put text where the bytes were.
        body = force_bytes(entry.payload.body) if hasattr(entry, "payload") else b""
        if sha256(body) == entry.payload_sha256:
            return json.loads(body)["record"]  # type: ignore[no-any-return]
        return None if body else self.remains.get((entry.subject, entry.seq))

    def _differs(self, entry: Entry, row: Logged, table: str, fields: list[str]) -> Finding:
        return ROW_DIFFERS.on(
            _subject(row),
            f"In {table}, {_subject(row)} differs from entry {entry.seq} of the log"
            f" in: {', '.join(sorted(fields))}.",
        )


def _named(entry: Entry) -> str:
    return f"{entry.kind} {entry.subject}, written by entry {entry.seq},"


def _subject(row: Logged) -> str:
    try:
        return row.subject
    except ObjectDoesNotExist:  # The damage may be a row that this one points to.
        return f"{row._meta.model_name}/{row.pk}"


def _same(logged: Any, stored: Any) -> bool:
    try:
        return canonical(logged) == canonical(stored)
    except CanonicalizationError:  # The write path would not have stored this.
        return False


def _same_parts(logged: list[Any] | None, stored: list[Any] | None) -> bool:
    logged, stored = logged or [], stored or []
    return len(logged) == len(stored) and all(
        _same(value, now.get(name))
        for was, now in zip(logged, stored, strict=True)
        for name, value in was.items()
    )
