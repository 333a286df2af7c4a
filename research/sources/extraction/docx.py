"""Text from a Word document, with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import deque
from xml.etree.ElementTree import Element

from research.sources.extraction import codes, glyphs, limits
from research.sources.extraction.codes import refusal
from research.sources.extraction.markup import parse_xml
from research.sources.extraction.prose import Prose, Style
from research.sources.text import SourceText

BODY = "word/document.xml"
PARTS = (BODY, "word/footnotes.xml", "word/endnotes.xml")
UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
CHARACTERS = {"tab": " ", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
SHIFTS: dict[str, Style] = {
    "superscript": "raised",
    "subscript": "lowered",
    "sup": "raised",
    "sub": "lowered",
}


def read_docx(data: bytes) -> SourceText:
    prose = Prose()
    waiting = deque(map(parse_xml, unpacked(data, limits.MAX_UNPACKED_BYTES)))

    def read(element: Element, style: Style | None) -> None:
        name = element.tag.rpartition("}")[2]
        if name in UNSEEN or (name == "r" and is_on(element, "vanish")):
            return
        style = style_of(element, style) if name == "r" else SHIFTS.get(name, style)
        if name == "t":
            prose.write(element.text, style)
        elif name == "sym":
            prose.write(symbol(element), style)
        elif name in CHARACTERS:
            prose.write(CHARACTERS[name], style)
        elif name in ("br", "cr", "den"):
            prose.part("\n")
        for child in element:
            if child.tag.endswith("}txbxContent"):
                waiting.append(child)
            else:
                read(child, style)
        if name == "p":
            prose.part()

    while waiting:
        read(waiting.popleft(), None)
    return prose.finished()


def unpacked(data: bytes, most_bytes: int) -> list[bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if BODY not in (names := archive.namelist()):
                raise refusal(codes.FILE_DAMAGED, "The file is an archive, but not a Word file.")
            parts = [archive.getinfo(name) for name in PARTS if name in names]
            if sum(part.file_size for part in parts) > most_bytes:
                message = f"Its text unpacks to more than {most_bytes >> 20} MB."
                raise refusal(codes.FILE_TOO_COSTLY, message)
            if any(part.flag_bits & 1 for part in parts):
                raise refusal(codes.FILE_ENCRYPTED)
            # Reading by the stated size keeps an archive that understates it from unpacking more.
            return [archive.open(part).read(part.file_size) for part in parts]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise refusal(codes.FILE_DAMAGED, "The Word file is damaged or cut short.") from None


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def is_on(run: Element, switch: str) -> bool:
    found = run.find("{*}rPr/{*}" + switch)
    return found is not None and attribute(found, "val") not in ("0", "false", "off")


def style_of(run: Element, outer: Style | None) -> Style | None:
    if (shift := run.find("{*}rPr/{*}vertAlign")) is not None:
        return SHIFTS.get(attribute(shift, "val"))
    return "small_capitals" if is_on(run, "smallCaps") or is_on(run, "caps") else outer


def symbol(element: Element) -> str:
    """A glyph by its number in a font. One that is not known stays private-use, so is damage."""
    if not re.fullmatch(r"(?i)(f0|00)?[0-9a-f]{2}", code := attribute(element, "char")):
        return "\ufffd"
    character = chr(0xF000 | int(code, 16))
    return glyphs.known_glyphs(attribute(element, "font")).get(character, character)
