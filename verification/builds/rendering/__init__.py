"""Turns a document into Markdown, HTML, DOCX, PDF or TeX, through pandoc."""

from .agreement import disagreements
from .manuscript import DEFAULT_STYLE, STYLES, Format, Manuscript
from .writers import render

__all__ = ["DEFAULT_STYLE", "STYLES", "Format", "Manuscript", "disagreements", "render"]
