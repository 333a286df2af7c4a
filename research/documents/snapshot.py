from dataclasses import dataclass
from functools import cached_property

from ledger.findings import Place
from research.documents.markup import Markup, parse

DEFAULT_KIND = "report"


@dataclass(frozen=True)
class DocumentSnapshot:
    slug: str
    place: Place
    text: str
    title: str = ""
    kind: str = DEFAULT_KIND
    revision: int = 1

    @cached_property
    def markup(self) -> Markup:
        return parse(self.text)

    @cached_property
    def claim_ids(self) -> list[str]:
        return list(dict.fromkeys(span.id for span in self.markup.spans))

    @cached_property
    def cited_keys(self) -> set[str]:
        return {citation.key for citation in self.markup.citations}

    def at(self, line: int) -> Place:
        """The place of one line of the text."""
        return Place(self.place.subject, self.place.file, line)
