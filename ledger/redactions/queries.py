from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from ledger.blobs.store import REDACTED_FILE
from ledger.codes import NOT_FOUND
from ledger.findings import Refusal
from ledger.log.models import Entry, Redaction
from ledger.log.queries import entries, records_of
from ledger.models import Logged, logged_models, part_models
from ledger.passkeys.models import Passkey
from ledger.projects.models import Project

# For each record, the entry that wrote the last of its states that is to go.
Through = dict[UUID, int]

NAMING_FIELDS = ("id", "slug", "key", "name", "number")


def redactions(project: Project) -> QuerySet[Redaction]:
    return Redaction.objects.filter(project=project).select_related("author").order_by("seq")


@cache
def is_redactable(model: type[Logged]) -> bool:
    # Without a passkey's payload, no one could check the answers that it signed.
    return model is not Passkey and any(each.blanks() for each in (model, *part_models(model)))


def blanked(model: type[Logged], record: Mapping[str, Any]) -> dict[str, Any]:
    """A payload's record, as a redaction leaves it."""
    left = model.blanked(record)
    for part in part_models(model):
        if part.logged_as in left:
            left[part.logged_as] = [part.blanked(item) for item in left[part.logged_as]]
    return left


def files_of(model: type[Logged], record: Mapping[str, Any]) -> set[str]:
    return {record.get(name) or REDACTED_FILE for name in model.file_fields} - {REDACTED_FILE}


def texts_of(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from texts_of([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from texts_of(item)
    elif value is not None:
        yield str(value)


def record_named(project: Project, subject: str) -> Logged:
    """The record that findings call `subject`, or that the entry `log/SEQ` wrote."""
    last = subject.rpartition("/")[2]
    if subject == f"log/{last}" and last.isdecimal():
        for entry in entries(project).filter(seq=last[:18]):
            return entry.model._default_manager.get(pk=entry.subject)
    for model in logged_models():
        rows = model._default_manager.filter(**{model.project_field: project.pk})
        for name in (field.name for field in model._meta.fields if field.name in NAMING_FIELDS):
            with suppress(ValidationError, ValueError):
                for row in rows.filter(**{name: last}):
                    if row.subject == subject:
                        return row
    fix = "Name it as findings do, such as moss/claims/c0001, or by an entry, such as log/12."
    raise Refusal(NOT_FOUND.on(subject, f"No record is called {subject}.", fix=fix))


def last_entries(project: Project, through: Through) -> list[Entry]:
    """The entries that a proposal names, if they wrote the records that it says."""
    named = entries(project).filter(seq__in=through.values()).select_related("payload")
    return [entry for entry in named if through.get(entry.subject) == entry.seq]


@dataclass(frozen=True)
class Doomed:
    """One record of a proposal, for the person who decides."""

    entry: Entry
    row: Logged

    @property
    def has_later_states(self) -> bool:
        return self.row.last_seq > self.entry.seq

    @property
    def files(self) -> int:
        return len(files_of(self.entry.model, self.entry.record or {}))

    @property
    def words(self) -> str:
        record, model = self.entry.record or {}, self.entry.model
        content = [record.get(name) for name in model.content_fields] + [
            item.get(name)
            for part in part_models(model)
            for item in record.get(part.logged_as, ())
            for name in part.content_fields
        ]
        return " · ".join(filter(None, texts_of(content)))


def doomed(project: Project, through: Through) -> list[Doomed]:
    rows = records_of(named := last_entries(project, through))
    return [Doomed(entry, rows[entry.subject]) for entry in named]
