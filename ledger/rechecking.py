"""Declaring a kind of scheduled re-check, in a concept's `rechecks.py`.

    @recheck("contracts", "Documents that are past their date.", hours=24)
    def stale_documents(caller: Caller) -> Iterator[Finding]: ...

`verification.rechecks` runs them. They are declared here so that any package may have one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, ClassVar

from pydantic import Field

from ledger.actors.caller import Caller
from ledger.findings import Finding
from ledger.projects.models import Project
from ledger.projects.options import Option

Look = Callable[[Caller], Iterable[Finding]]
Still = Callable[[Project, Sequence[Finding]], Iterable[Finding]]

Hours = Annotated[float, Field(ge=0, le=24 * 366)]


@dataclass(frozen=True)
class Recheck:
    name: str
    finds: str
    hours: Option[float]
    # All that is wrong now, old or new. It is called as `process:recheck`, with no lock held, and
    # may run twice. A finding that differs from those of the last run is news, so its message
    # should not count days. One about a source, claim or document reaches all that rests on it.
    look: Look
    # Those findings of the last run that no one has dealt with since. It must be quick.
    still: Still

    catalogue: ClassVar[dict[str, "Recheck"]] = {}

    def period(self, project: Project) -> timedelta | None:
        return timedelta(hours=self.hours.of(project)) or None


def recheck(
    name: str, finds: str, *, hours: float, still: Still = lambda project, found: found
) -> Callable[[Look], Look]:
    def declare(look: Look) -> Look:
        meaning = f"Hours between two {name} re-checks, or 0 for none. They find: {finds}"
        option = Option(f"recheck_{name.replace('-', '_')}_hours", Hours, hours, meaning)
        Recheck.catalogue[name] = Recheck(name, finds, option, look, still)
        return look

    return declare
