"""What can be asked of one source."""

import re
from dataclasses import replace
from itertools import groupby
from threading import RLock

from research.sources.matching import folding, quotes, reading, similar, terms
from research.sources.matching.comparison import Fit
from research.sources.matching.index import Index
from research.sources.matching.pages import states_page
from research.sources.matching.quotes import Match
from research.sources.matching.results import Location, Outcome, Passage
from research.sources.matching.search import TooCommon
from research.sources.matching.words import NEGATION
from research.sources.text import Box, SourceText, Span

CLAUSE_BREAK = re.compile(r"[;；]|\b(?:but|however|whereas|although|though|yet)\b", re.IGNORECASE)
NEGATION_REACH = 8


class Locator:
    """Safe to share between threads. The index is built when it is first needed."""

    def __init__(self, source_text: SourceText) -> None:
        self.source = source_text
        self._building = RLock()
        self._built: Index | None = None
        self._sentences: similar.Sentences | None = None

    @property
    def _index(self) -> Index:
        with self._building:
            self._built = self._built or Index(self.source)
            return self._built

    def locate(self, quote: str, page: str | None = None) -> Location:
        if not self.source.has_text:
            return Location(Outcome.UNCHECKED, "The source has no text to search.")
        if not any(map(str.isalnum, folding.skeleton(quote))):
            return Location(Outcome.UNCHECKED, "The quote has no words to look for.")
        try:
            found = quotes.matches(self._index, quote)
        except TooCommon:
            reason = "The quote is too common in the source, or in too many parts, to be placed."
            return Location(Outcome.INCONCLUSIVE, reason)
        stated = (page or "").strip() if self.source.page_count else ""
        on_page = [match for match in found if stated and self._is_on(stated, match)]
        if not found or found[0].fit is not Fit.SAME:
            return self._not_located(quote, next(iter(on_page or found), None))
        # Of several places, one that reads as the quote does is the likelier to be meant.
        places = (self._located(match) for match in (on_page or found)[:20])
        first = next(places)
        best = (
            next((p for p in places if not p.clips_negation), first)
            if first.clips_negation
            else first
        )
        return replace(best, occurrences=len(found), wrong_page=bool(stated) and not on_page)

    def find_term(self, term: str) -> list[Passage]:
        """Each place where the term stands as whole words, in any case."""
        return list(terms.find_term(self._index, term))

    def mentions_title(self, title: str) -> bool:
        return terms.mentions_title(self._index, title)

    def context(self, start: int, end: int, chars: int = 600) -> str:
        """A span, readable, with about `chars` characters on either side."""
        span = max(start - chars, 0), min(end + chars, len(self.source.text))
        first, last = similar.whole_word_span(self._index, span)
        pieces = (self._index.pieces[n] for n in self._index.pieces_in(first, last))
        spans = [
            (max(piece.start, first), min(piece.end, last))
            for piece in pieces
            if not piece.is_furniture or (piece.start <= start and end <= piece.end)
        ]
        return reading.readable(self._index, spans).strip()

    def likeliest(self, sentence: str, count: int = 3) -> list[Passage]:
        """The sentences of the source that a paraphrase most likely rests on, best first."""
        with self._building:
            self._sentences = self._sentences or similar.Sentences(self._index)
        return self._sentences.likeliest(sentence, count)

    def _is_on(self, stated: str, match: Match) -> bool:
        pages = {self.source.page_at(start) or 1 for start, _ in match.spans}
        return any(states_page(self._index, stated, page) for page in pages)

    def _located(self, match: Match) -> Location:
        before = reading.lead_in(self._index, match.start)
        clause = " ".join(CLAUSE_BREAK.split(before)[-1].split()[-NEGATION_REACH:])
        start, end = match.extent
        return Location(
            Outcome.LOCATED,
            page=self.source.page_at(match.start),
            start=start,
            end=end,
            before=before,
            text=reading.readable(self._index, list(match.shown)),
            after=reading.lead_out(self._index, match.end),
            boxes=self._boxes(match.spans),
            omitted=match.omitted,
            clips_negation=any(map(NEGATION.search, (clause, *match.omitted))),
        )

    def _boxes(self, spans: tuple[Span, ...]) -> tuple[Box, ...]:
        return tuple(box for span in spans for box in self.source.estimated_boxes(*span))

    def _not_located(self, quote: str, match: Match | None) -> Location:
        if match and match.fit is Fit.DOUBTFUL:
            text = reading.readable(self._index, list(match.shown))
            there = Passage(text, self.source.page_at(match.start), *match.extent)
            return Location(Outcome.INCONCLUSIVE, match.reason, nearest=there)
        if match:
            nearest: Passage | None = similar.whole_words(self._index, match.extent)
        else:
            nearest = similar.nearest(self._index, quote)
        if gap := self._gap_in_coverage():
            return Location(
                Outcome.INCONCLUSIVE, f"The quote was not found, but {gap}.", nearest=nearest
            )
        reason = match.reason if match else "The source does not have these words in this order."
        return Location(Outcome.MISS, reason, nearest=nearest)

    def _gap_in_coverage(self) -> str:
        source = self.source
        if source.empty_pages:
            return f"{_page_list(source.empty_pages)} gave no text"
        if source.method == "ocr":
            return "the text was read by OCR, which makes mistakes"
        return "" if source.complete else "the text may not be the whole source"


def _page_list(pages: tuple[int, ...]) -> str:
    runs = [[p for _, p in run] for _, run in groupby(enumerate(pages), lambda e: e[1] - e[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:8])
    return f"page{'s' * (len(pages) > 1)} {listed}{' and others' * (len(runs) > 8)}"
