"""The text of a whole PDF, and how much of it can be trusted. For child processes only."""

from contextlib import closing
from functools import partial
from itertools import accumulate

import pypdfium2 as pdfium

from research.sources.extraction import glyphs
from research.sources.extraction.pdf_file import Frame, opened
from research.sources.extraction.pdf_lines import PageText, set_lines
from research.sources.extraction.pdf_runs import read_runs
from research.sources.text import DAMAGE, PAGE_BREAK, Line, SourceText, Span

# A scan often carries a line or two of real text: a library's stamp, a download notice.
STAMP_CHARACTERS = 400
PICTURE_SHARE = 0.75
GARBLED_SHARE = 0.1


def read_pdf(data: bytes, ocr: bool) -> SourceText:
    with opened(data) as document:
        pages = [_read_page(document, index) for index in range(len(document))]
        labels = tuple(document.get_page_label(index) for index in range(len(document)))
        doubtful = _judge_fonts(pages)
        unread = [n for n, page in enumerate(pages) if _is_unread(page, doubtful[n])]
        if ocr:
            from research.sources.extraction.ocr import read_by_ocr

            for index in unread:
                if (page := read_by_ocr(document, index + 1)).text:
                    pages[index], doubtful[index] = page, []
            unread = [n for n in unread if not pages[n].is_ocr]
    starts = tuple(accumulate((len(page.text) + 1 for page in pages[:-1]), initial=0))
    ocr_pages = tuple(number for number, page in enumerate(pages, 1) if page.is_ocr)

    def joined(by_page: list[list[Span]]) -> tuple[Span, ...]:
        each = zip(starts, by_page, strict=True)
        return tuple((at + start, at + end) for at, spans in each for start, end in spans)

    return SourceText(
        text=PAGE_BREAK.join(page.text for page in pages),
        complete=not unread and not ocr_pages,
        method="ocr" if ocr_pages else "extracted",
        page_starts=starts,
        page_labels=labels if any(labels) else (),
        empty_pages=tuple(index + 1 for index in unread),
        damaged_pages=tuple(
            n + 1 for n, page in enumerate(pages) if doubtful[n] or DAMAGE.search(page.text)
        ),
        ocr_pages=ocr_pages,
        lines=tuple(
            Line(at + line.start, at + line.end, *line[2:])
            for at, page in zip(starts, pages, strict=True)
            for line in page.lines
        ),
        raised=joined([page.raised for page in pages]),
        lowered=joined([page.lowered for page in pages]),
        small_capitals=joined([page.small_capitals for page in pages]),
        doubtful=joined(doubtful),
    )


def _read_page(document: pdfium.PdfDocument, index: int) -> PageText:
    with closing(document[index]) as page:
        read = set_lines(read_runs(page.get_textpage()), Frame(page))
        if _length(read.invisible) > len(read.text) / 2:
            # Unseen text behind a picture is somebody's OCR, and no better than ours.
            read.is_ocr, read.invisible = True, []
        elif len(read.text) < STAMP_CHARACTERS:
            read.is_picture = _picture_share(page) > PICTURE_SHARE
        return read


def _picture_share(page: pdfium.PdfPage) -> float:
    area = 0.0
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return float(area / max(page.get_width() * page.get_height(), 1))


def _judge_fonts(pages: list[PageText]) -> list[list[Span]]:
    """Decode the glyphs that are known, in place, and give each page's doubtful spans."""
    doubtful = [list(page.invisible) for page in pages]
    for font in sorted({font for page in pages for font in page.fonts}):
        known = glyphs.known_glyphs(font[0])
        untrustworthy = glyphs.is_untrustworthy(*font, partial(_set_in, font, pages))
        if not known and not untrustworthy:
            continue
        for page, doubts in zip(pages, doubtful, strict=True):
            if font not in page.fonts:
                continue
            letters = list(page.text)
            for at in (at for span in page.fonts[font] for at in range(*span)):
                if letters[at] in known:
                    letters[at] = known[letters[at]]
                elif untrustworthy and not glyphs.PLAUSIBLE.match(letters[at]):
                    doubts.append((at, at + 1))
            page.text = "".join(letters)
    return [_merged(spans) for spans in doubtful]


def _set_in(font: tuple[str, bool], pages: list[PageText]) -> str:
    """Runs that touch are one word: some PDFs draw each letter as an object of its own."""
    return " ".join(
        page.text[start:end] for page in pages for start, end in _merged(page.fonts.get(font, []))
    )


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _is_unread(page: PageText, doubtful: list[Span]) -> bool:
    damaged = _length(doubtful) + len(DAMAGE.findall(page.text))
    return not page.text or page.is_picture or damaged > max(20, GARBLED_SHARE * len(page.text))


def _length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)
