from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from ledger.actors.caller import Caller
from ledger.actors.models import Role
from ledger.blobs.store import read_file
from ledger.embargo.models import Embargo, Hold
from ledger.embargo.rules import is_marked
from ledger.findings import Refusal
from ledger.log.models import Entry
from ledger.log.queries import entries
from ledger.models import logged_models
from ledger.projects.models import Project

Row = TypeVar("Row", bound=Model)


def holds(project: Project) -> QuerySet[Hold]:
    """Those that still stand."""
    return Hold.objects.filter(project=project, embargo__lifted=False)


def embargoes(project: Project) -> QuerySet[Embargo]:
    rows = Embargo.objects.filter(project=project).select_related("author")
    return rows.prefetch_related("holds").order_by("seq")


def embargoes_on(project: Project, subjects: Collection[str]) -> dict[str, set[Embargo]]:
    found = defaultdict(set)
    for hold in holds(project).filter(about__in=subjects).select_related("embargo"):
        found[hold.about].add(hold.embargo)
    return dict(found)


def unembargoed(rows: QuerySet[Row], project: Project) -> QuerySet[Row]:
    return rows.exclude(pk__in=holds(project).values("target"))


def sees_embargoed(caller: Caller) -> bool:
    return caller.actor.holds(Role.CONTRIBUTOR)


def visible(rows: QuerySet[Row], caller: Caller) -> QuerySet[Row]:
    return rows if sees_embargoed(caller) else unembargoed(rows, caller.project)


def hidden_from(caller: Caller) -> frozenset[UUID]:
    """The ids of the records, of any kind, that this member may not see."""
    return frozenset() if sees_embargoed(caller) else veil_of(caller.project).records


def is_held(project: Project, subject: str) -> bool:
    """Whether this subject, or the record that it is a part of, is under embargo."""
    return holds(project).filter(about__in=list(accumulate(subject.split("/"), _joined))).exists()


def _joined(whole: str, part: str) -> str:
    return f"{whole}/{part}"


@dataclass(frozen=True)
class Veil:
    """The ids of all that a project's embargoes keep back, themselves included."""

    records: frozenset[UUID]

    def payload(self, entry: Entry) -> bytes:
        """Empty if it is withheld or redacted. The leaf and its proofs hold either way."""
        body = bytes(entry.payload.body)
        return b"" if entry.subject in self.records or is_marked(body) else body


def veil_of(project: Project) -> Veil:
    """Take it after reading what is to be sent, so that no embargo is newer than it."""
    standing = holds(project).values_list("pk", "embargo", "target")
    return Veil(frozenset(each for ids in standing for each in ids))


def withheld_whole(project: Project) -> set[UUID]:
    """Each record under embargo, and each that now has the marker in it or in its file."""
    payloads = entries(project).values_list("subject", "payload__body").iterator(500)
    marked = {record: is_marked(bytes(body or b"")) for record, body in payloads}
    found = {record for record, has_marker in marked.items() if has_marker}
    for model in (each for each in logged_models() if each.file_fields):
        rows = model._default_manager.filter(**{model.project_field: project.pk})
        for record, *files in rows.values_list("pk", *model.file_fields):
            if any(map(_file_is_marked, filter(None, files))):
                found.add(record)
    return found | veil_of(project).records


def _file_is_marked(file_hash: str) -> bool:
    """A file that cannot be read cannot be sent either, and whoever sends it says why."""
    with suppress(Refusal):
        return is_marked(read_file(file_hash, file_hash))
    return False
