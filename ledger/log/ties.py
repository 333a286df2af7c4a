"""How a project's records point to one another, whatever their kinds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any
from uuid import UUID

from django.db.models import Model

from ledger.actors.models import Actor
from ledger.models import Logged, Record, logged_models, part_models
from ledger.projects.models import Project


class Ties:
    """Every foreign key that any state of a record had, except to its project and to actors."""

    def __init__(self, project: Project) -> None:
        self.model_of: dict[UUID, type[Logged]] = {}
        self.parents: defaultdict[UUID, set[UUID]] = defaultdict(set)
        self.children: defaultdict[UUID, set[UUID]] = defaultdict(set)
        # What a record's parts point to, as a claim's evidence does to a source.
        self.cited: defaultdict[UUID, set[UUID]] = defaultdict(set)
        for model in logged_models():
            states = model.history.filter(**{model.project_field: project.pk})
            for record, *parents in states.values_list("id", *_pointers(model)):
                self.model_of[record] = model
                for parent in filter(None, parents):
                    self.parents[record].add(parent)
                    self.children[parent].add(record)
        for part in part_models():
            rows = part._default_manager.filter(**{f"{part.owner_field}__project": project})
            for owner, *cited in rows.values_list(part.owner_field, *_pointers(part)):
                self.cited[owner].update(filter(None, cited))

    def below(self, records: Iterable[UUID]) -> set[UUID]:
        """These records, and all that hang from them."""
        return reach(records, self.children.__getitem__)


def reach(start: Iterable[UUID], step: Callable[[UUID], Iterable[UUID]]) -> set[UUID]:
    found = set(start)
    waiting = list(found)
    while waiting:
        new = set(step(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def _pointers(model: type[Model]) -> list[str]:
    targets: dict[str, Any] = {f.name: f.related_model for f in model._meta.fields if f.is_relation}
    return [name for name, to in targets.items() if issubclass(to, Record) and to is not Actor]
