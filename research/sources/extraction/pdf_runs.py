"""A page's characters from PDFium, in runs of one font on one baseline. For child processes only.

PDFium is asked one question about every character (which text object drew it), and the rest once
a run. The calls go through bare prototypes, at about a third of the cost of the checked ones.
"""

import ctypes
import math
import re
from collections.abc import Sequence
from ctypes import addressof, c_double, c_float, c_int, c_uint, c_void_p
from dataclasses import dataclass
from itertools import compress, pairwise, repeat
from operator import ne
from typing import Any

import pypdfium2 as pdfium

from research.sources.extraction.pdf_file import Frame, opened, page_of
from research.sources.text import GRID

# PDFium's stand-in for a hyphen that ends a line.
LINE_END_HYPHEN = "\ufffe"
LAST_FIGURE = re.compile(r"[0-9](?<=\S.)(?![0-9])")


def _bare(name: str, result: Any) -> Any:
    address = ctypes.cast(getattr(pdfium.raw, name), c_void_p).value
    assert address
    function = ctypes.PYFUNCTYPE(result)(address)
    function.argtypes = None  # type: ignore[assignment]
    return function


_object_of = _bare("FPDFText_GetTextObject", c_void_p)
_unicode_of = _bare("FPDFText_GetUnicode", c_uint)
_is_hyphen = _bare("FPDFText_IsHyphen", c_int)
_is_unmapped = _bare("FPDFText_HasUnicodeMapError", c_int)
_font_size = _bare("FPDFText_GetFontSize", c_double)
_matrix = _bare("FPDFText_GetMatrix", c_int)
_origin = _bare("FPDFText_GetCharOrigin", c_int)
_loose_box = _bare("FPDFText_GetLooseCharBox", c_int)
_ink_box = _bare("FPDFText_GetCharBox", c_int)
_font_info = _bare("FPDFText_GetFontInfo", c_int)
_font_of = _bare("FPDFTextObj_GetFont", c_void_p)
_render_mode = _bare("FPDFTextObj_GetTextRenderMode", c_int)


@dataclass(slots=True)
class Run:
    """`begin`, `finish` and `baseline` are in points, along and across the way the text runs."""

    text: str
    space_before: str
    font: str
    size: float
    begin: float
    finish: float
    baseline: float
    box: tuple[float, float, float, float]
    unmapped: bool
    invisible: bool
    # Offsets into `text` of figures whose glyphs stand above the baseline.
    superior: Sequence[int] = ()


def characters(textpage: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's, so a surrogate pair is still two."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count and "\ufffd" not in text and LINE_END_HYPHEN not in text:
        return text
    handle = ctypes.cast(textpage.raw, c_void_p)
    if len(text) == count and "\ufffd" not in text:
        # The stand-in for a hyphen also stands in for a glyph that has no character.
        letters, at = text.split(LINE_END_HYPHEN), -1
        for index, stretch in enumerate(letters[:-1]):
            at += len(stretch) + 1
            letters[index] += LINE_END_HYPHEN if _is_hyphen(handle, at) == 1 else "\0"
        return "".join(letters)
    # The bulk call leaves out control characters, which are the very signs of damage.
    codes = map(_unicode_of, repeat(handle), range(count))
    return "".join(
        LINE_END_HYPHEN if code == 2 and _is_hyphen(handle, at) == 1 else chr(min(code, 0x10FFFF))
        for at, code in enumerate(codes)
    )


def read_runs(textpage: pdfium.PdfTextPage) -> list[Run]:
    text = characters(textpage)
    handle = ctypes.cast(textpage.raw, c_void_p)
    objects = list(map(_object_of, repeat(handle), range(len(text))))
    changes = compress(range(1, len(text)), map(ne, objects, objects[1:]))
    matrix, head, tail = (c_float * 6)(), (c_float * 4)(), (c_float * 4)()
    x, y, name = c_double(), c_double(), ctypes.create_string_buffer(256)
    to_x, to_y = c_void_p(addressof(x)), c_void_p(addressof(y))
    fonts: dict[int, str] = {}
    runs, done = [], 0
    figures = (found.start() for found in LAST_FIGURE.finditer(text))
    figure = next(figures, len(text))
    for start, end in pairwise([0, *changes, len(text)]):
        if not (words := text[start:end].strip()):
            continue
        first = text.index(words[0], start)
        drawn_by = c_void_p(objects[first])
        if (font := _font_of(drawn_by)) not in fonts:
            name.value = b""
            _font_info(handle, first, name, ctypes.c_ulong(len(name)), None)
            fonts[font] = name.value.decode("latin-1")
        _matrix(handle, first, matrix)
        _origin(handle, first, to_x, to_y)
        _loose_box(handle, first, head)
        _loose_box(handle, first + len(words) - 1, tail)
        a, b, c, d = matrix[:4]
        left, top, right, bottom = head[:]
        last_left, last_top, last_right, last_bottom = tail[:]
        # Spelled out, since this loop is most of the cost of extraction.
        left = left if left < last_left else last_left
        right = right if right > last_right else last_right
        bottom = bottom if bottom < last_bottom else last_bottom
        top = top if top > last_top else last_top
        if abs(a) >= abs(b):
            begin, finish, baseline = left, right, y.value if a > 0 else -y.value
        else:
            begin, finish, baseline = bottom, top, -x.value if b > 0 else x.value
        size = abs(_font_size(handle, first) * (a * d - b * c)) / (math.hypot(a, b) or 1)
        runs.append(
            Run(
                words if words.isascii() else _paired(words),
                text[done:first],
                fonts[font],
                size if 0.1 < size < 10_000 else 0.1,
                begin,
                finish,
                baseline,
                (left, bottom, right, top),
                _is_unmapped(handle, first) == 1,
                _render_mode(drawn_by) == pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            )
        )
        done = first + len(words)
        while figure < done:
            if a > abs(b) and (superior := _superior(handle, text, first, figure, runs[-1])):
                runs[-1].superior = [*runs[-1].superior, *superior]
            figure = next(figures, len(text))
    return runs


_INK = (c_double * 4)()
_INK_SIDES = [c_void_p(addressof(_INK) + side * ctypes.sizeof(c_double)) for side in range(4)]


def _superior(handle: c_void_p, text: str, first: int, last: int, run: Run) -> list[int]:
    """OpenType fonts have raised figures of their own, which only their ink gives away."""
    found = []
    for at in range(last, first - 1, -1):
        if text[at] not in "0123456789,–−-":
            break
        _ink_box(handle, at, *_INK_SIDES)
        if text[at].isdigit():
            if not 0.2 * run.size < _INK[2] - run.baseline < run.size:
                break
            found.append(len(_paired(text[first:at])))
    return found


def _paired(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def glyph_boxes(data: bytes, ranges: list[tuple[int, int, int]]) -> list[list[float]]:
    """The box around each (page, first glyph, last glyph), as page and fractions of it."""
    found = []
    with opened(data) as document:
        for number in sorted({number for number, _, _ in ranges}):
            page = page_of(document, number)
            textpage, frame = page.get_textpage(), Frame(page)
            text = characters(textpage)
            glyphs = [
                at
                for at, character in enumerate(text)
                if not character.isspace() and not (at and len(_paired(text[at - 1 : at + 1])) == 1)
            ]
            for on_page, first, last in ranges:
                if on_page == number and (wanted := glyphs[first : last + 1]):
                    each = (textpage.get_charbox(at, loose=True) for at in wanted)
                    lefts, bottoms, rights, tops = zip(*each, strict=True)
                    place = frame.place(min(lefts), min(bottoms), max(rights), max(tops))
                    found.append([number, *(value / GRID for value in place)])
    return found
