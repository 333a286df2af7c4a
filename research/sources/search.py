"""A source is found by its reference, and by the text of its newest version."""

from collections.abc import Iterator

from django.urls import reverse

from ledger.findings import Refusal
from ledger.search.index import Findable, searchable
from research.sources.models import Extraction, Source
from research.sources.queries import stored_text, version_snapshot

SEARCHED_FIELDS = ("title", "author", "editor", "container-title", "DOI", "abstract")


@searchable(Source, kind="source", related=["author"])
def _reference(source: Source) -> Findable:
    fields = [" ".join(_words(source.record.get(name))) for name in SEARCHED_FIELDS]
    text = " · ".join(filter(None, [*fields, source.key]))
    custody = f"its reference, added by {source.author}"
    return Findable(source.subject, _url(source), source.key, [(None, text)], custody=custody)


@searchable(Extraction, kind="source", related=["version__source__project", "version__author"])
def _text(extraction: Extraction) -> Findable | None:
    version, source = extraction.version, extraction.version.source
    of_source = Extraction.objects.filter(version__source=source, has_text=True)
    *earlier, newest = [
        None,
        *of_source.order_by("version__number", "seq").values_list("pk", flat=True),
    ]
    if newest != extraction.pk:
        return None
    try:
        text = stored_text(extraction.sha256, source.subject)
    except Refusal:  # It was redacted or lost, which the ladder and the audit report.
        return None
    pages: list[tuple[int | None, str]] = [
        (page, text.text[slice(*text.page_span(page))]) for page in range(1, text.page_count + 1)
    ]
    custody = f"version {version.number}, {version_snapshot(version).custody_in_words}"
    return Findable(
        source.subject,
        _url(source),
        source.key,
        pages or [(None, text.text)],
        custody=custody + ", read by OCR" * (text.method == "ocr"),
        origin=version.pk,
        replaces=list(filter(None, earlier)),
    )


def _url(source: Source) -> str:
    return reverse("source", args=[source.project.slug, source.key])


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _words(part)
