from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ledger.actors.caller import Caller
from ledger.findings import Finding, Place, refuse_on
from ledger.log.writing import Log, writing
from research.lines.codes import LINE_EXISTS, SEAL_BROKEN, SUPERSEDED_LINE_UNKNOWN
from research.lines.models import Line, Seal
from research.lines.queries import lines
from research.lines.rules import opening_findings, rule_set_findings
from research.lines.shapes import LineInput

# What a method asks of a line that is about to be opened. It may fill in the row.
OPENING_CHECKS: dict[str, Callable[[Caller, Line], Iterable[Finding]]] = {}


def open_line(*, caller: Caller, opening: LineInput) -> Line:
    return open_line_with_warnings(caller=caller, opening=opening)[0]


def open_line_with_warnings(*, caller: Caller, opening: LineInput) -> tuple[Line, list[Finding]]:
    line = Line(project=caller.project, **opening.model_dump(mode="json", exclude_none=True))
    with writing(caller) as log:
        refuse_on(opening_findings(opening), _slug_findings(line))
        check = OPENING_CHECKS.get(line.method)
        warnings = refuse_on(check(caller, line)) if check else []
        return log.add(line), warnings


@contextmanager
def writing_to(line: Line, caller: Caller, *, judging: bool = False) -> Iterator[Log]:
    """`writing`, for what is added to a line or changed in it. A seal stops no one `judging`."""
    with writing(caller) as log:
        refuse_on(rule_set_findings(Place(line.slug), line.rules))
        if not judging and Seal.objects.filter(line=line).exists():
            refuse_on([SEAL_BROKEN.on(line.slug, f"{line.slug} is sealed.")])
        yield log


def _slug_findings(line: Line) -> Iterator[Finding]:
    if lines(line.project).filter(slug=line.slug).exists():
        yield LINE_EXISTS.on(line.slug)
    if line.supersedes and not lines(line.project).filter(slug=line.supersedes).exists():
        yield SUPERSEDED_LINE_UNKNOWN.on(line.slug, f"There is no line {line.supersedes}.")
