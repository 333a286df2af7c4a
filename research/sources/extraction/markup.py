"""Text from HTML, Markdown and JATS. For child processes only.

All that a reader would see is kept. An extractor of "main content" drops tables, captions and
notes at its own discretion, and a true quote from one of them would then be called a miss.
"""

import re
from collections import deque
from dataclasses import dataclass
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from research.sources.extraction import codes
from research.sources.extraction.codes import refusal
from research.sources.extraction.media import decode
from research.sources.extraction.prose import Prose, Style
from research.sources.text import SourceText

STYLES: dict[str, Style] = {"sup": "raised", "sub": "lowered", "sc": "small_capitals"}
SCRIPTS: dict[str, tuple[Style, ...]] = {
    "msup": ("raised",),
    "msub": ("lowered",),
    "msubsup": ("lowered", "raised"),
}
MATH = "math semantics mrow mi mn mo mtext mspace mstyle msup msub msubsup"
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Dialect:
    """Any other element parts paragraphs, so that two of them never join into one word."""

    inline: str
    unseen: str
    # These may stand in mid-sentence, and are read after the rest.
    floating: str = ""


HTML = Dialect(
    inline="a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark "
    f"nobr q ruby s samp small span strike strong sub sup time tt u var wbr {MATH}",
    unseen="script style template annotation annotation-xml rt rp",
)
JATS = Dialect(
    inline="abbrev alternatives bold email ext-link inline-formula inline-graphic italic monospace "
    "named-content overline roman sans-serif sc strike styled-content sub sup underline uri xref "
    f"{MATH}",
    unseen="annotation annotation-xml tex-math",
    floating="fn fig fig-group table-wrap boxed-text supplementary-material",
)


def read_html(data: bytes) -> SourceText:
    return _read_html(decode(data))


def read_markdown(data: bytes) -> SourceText:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    markdown = MarkdownIt("commonmark").enable("table").use(footnote_plugin)
    return _read_html(markdown.render(decode(data)))


def read_jats(data: bytes) -> SourceText:
    root = parse_xml(data)
    if root.find("{*}front") is None and root.find(".//{*}article-meta") is None:
        raise refusal(codes.FILE_UNSUPPORTED, "The XML is not a JATS article.")
    # Publishers that withhold the full text still give out the front matter.
    return _read(root, JATS).finished(complete=root.find(".//{*}body") is not None)


def parse_xml(data: bytes) -> Element:
    parser = DefusedXMLParser()
    # JATS takes its named characters from a DTD, which is never fetched.
    parser.entity.update({name[:-1]: text for name, text in html5.items() if name[-1] == ";"})
    try:
        parser.feed(data)
        root: Element = parser.close()
    except DefusedXmlException:
        message = "The XML declares entities, which can expand without limit or name other files."
        raise refusal(codes.FILE_UNSUPPORTED, message) from None
    except (ParseError, LookupError, ValueError) as error:
        raise refusal(codes.FILE_DAMAGED, f"The XML is damaged: {error}.") from None
    return root


def _read_html(html: str) -> SourceText:
    from lxml import etree  # type: ignore[import-untyped,unused-ignore]

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(html.encode(), parser)
    if root is None:
        return Prose().finished()
    # The parser recovers from anything, but at a fatal error it does so by dropping the rest.
    return _read(root, HTML).finished(complete=not parser.error_log.filter_from_fatals())


def _read(root: Any, dialect: Dialect) -> Prose:
    inline, unseen = set(dialect.inline.split()), set(dialect.unseen.split())
    floating = set(dialect.floating.split())
    prose, waiting = Prose(), deque([root])

    def read(element: Any, style: Style | None) -> None:
        name = _name(element)
        if name in unseen or "hidden" in element.attrib or HIDDEN.search(element.get("style", "")):
            return
        style = STYLES.get(name, style)
        if name not in inline:
            prose.part("\n" if name in ("br", "break") else "\n\n")
        prose.write(element.text, style)
        scripts = dict(enumerate(SCRIPTS.get(name, ()), 1))
        for position, child in enumerate(element):
            if _name(child) in floating and name == "p":
                waiting.append(child)
            else:
                read(child, scripts.get(position, style))
            prose.write(child.tail, style)
        if name not in inline and name not in ("br", "break"):
            prose.part()

    while waiting:
        read(waiting.popleft(), None)
    return prose


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
