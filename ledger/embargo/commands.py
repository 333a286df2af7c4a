"""A record is put under embargo in the transaction that adds it, or never: the log has it then."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ledger.embargo.models import Embargo, Hold
from ledger.embargo.queries import embargoes_on
from ledger.log.writing import Log
from ledger.models import Record


def hold(log: Log, held: Mapping[Record, Iterable[Embargo]]) -> None:
    log.add_all(
        [
            Hold(embargo=embargo, target=record.pk, about=record.subject)
            for record, embargoes in held.items()
            for embargo in embargoes
        ]
    )


def hold_along(log: Log, about: Mapping[Record, str]) -> None:
    """Put each record under the embargoes on the subject that it is about."""
    project, subjects = log.caller.project, set(about.values())
    standing = defaultdict(set, embargoes_on(project, subjects))
    if any(subject.startswith("embargoes/") for subject in subjects):
        # Why an embargo should be lifted, or not yet, tells of what it holds.
        for embargo in Embargo.objects.filter(project=project, lifted=False):
            standing[embargo.subject].add(embargo)
    hold(log, {record: standing[subject] for record, subject in about.items()})
