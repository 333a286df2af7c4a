from ledger.search.index import Findable, searchable
from research.lines.models import Line


@searchable(Line, kind="line")
def _line(line: Line) -> Findable:
    text = f"{line.question}\n\n{line.ask}"
    return Findable(line.subject, line.get_absolute_url(), line.slug, [(None, text)], line.slug)
