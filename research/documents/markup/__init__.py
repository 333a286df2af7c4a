"""Reads a document: its claims, its citations, and the prose that no claim covers."""

from .html import to_html
from .marking import with_marks
from .reading import parse
from .records import Citation, Fault, Markup, Sentence, Span
from .wording import plain, same_words, span_says, typeset

__all__ = [
    "Citation",
    "Fault",
    "Markup",
    "Sentence",
    "Span",
    "parse",
    "plain",
    "same_words",
    "span_says",
    "to_html",
    "typeset",
    "with_marks",
]
