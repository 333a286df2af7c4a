"""Collects the text of a marked-up document, a paragraph at a time."""

import re
from dataclasses import dataclass, field
from typing import Literal

from research.sources.text import SourceText, Span

Style = Literal["raised", "lowered", "small_capitals"]
SPACE = re.compile(r"[ \t\r\n\f]+")


@dataclass(slots=True)
class Prose:
    _written: list[str] = field(default_factory=list)
    _length: int = 0
    # White space is held back until words follow it, so that none leads, trails or doubles.
    _pending: str = ""
    _spans: dict[Style, list[Span]] = field(default_factory=dict)

    def write(self, text: str | None, style: Style | None = None) -> None:
        text = SPACE.sub(" ", text or "")
        if text.startswith(" "):
            self.part(" ")
        if not (words := text.strip(" ")):
            return
        before = self._pending if self._length else ""
        start = self._length + len(before)
        self._written += (before, words)
        self._length = start + len(words)
        self._pending = " " if text.endswith(" ") else ""
        if style:
            self._spans.setdefault(style, []).append((start, self._length))

    def part(self, by: Literal[" ", "\n", "\n\n"] = "\n\n") -> None:
        self._pending = max(self._pending, by, key=["", " ", "\n", "\n\n"].index)

    def finished(self, *, complete: bool = True) -> SourceText:
        return SourceText(
            text="".join(self._written),
            complete=complete and self._length > 0,
            raised=tuple(self._spans.get("raised", ())),
            lowered=tuple(self._spans.get("lowered", ())),
            small_capitals=tuple(self._spans.get("small_capitals", ())),
        )
