"""From a span of stored text to the glyphs that printed it."""

from research.sources.text import Box, SourceText


def glyph_ranges(
    source: SourceText, start: int, end: int
) -> tuple[list[tuple[int, int, int]], list[Box]]:
    """(page, first, last) for each line, and estimated boxes for lines that OCR read.

    Extraction changes white space but keeps every glyph in order, so the nth character that is
    not white space is the page's nth glyph.
    """
    ranges, estimated = [], []
    for line in source.lines_in(start, end):
        page = source.page_at(line.start) or 1
        first, last = max(start, line.start), min(end, line.end)
        if page in source.ocr_pages:
            estimated += source.estimated_boxes(first, last)
        elif length := _glyph_count(source.text[first:last]):
            before = _glyph_count(source.text[source.page_span(page)[0] : first])
            ranges.append((page, before, before + length - 1))
    return ranges, estimated


def _glyph_count(text: str) -> int:
    return sum(map(len, text.split()))
