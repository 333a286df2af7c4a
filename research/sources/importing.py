"""A bibliography file into the project, and the project out as one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ledger.actors.caller import Caller, Via
from ledger.canonical import digest
from ledger.findings import Finding, Place, refuse_on
from ledger.log.writing import Log, writing
from ledger.projects.models import Project
from ledger.shapes import storable
from research.lines.commands import writing_to
from research.lines.loading import load_line
from research.lines.models import Line
from research.sources.bibliography import Bibliography, Entry
from research.sources.bibliography.codes import REFERENCE_DOUBTFUL, REFERENCE_UNREAD
from research.sources.citation import Citation
from research.sources.citing import CITATION_CHECKS, CITATION_RULES, asked, citation_of
from research.sources.codes import SOURCE_KNOWN
from research.sources.commands import new_source
from research.sources.csl import FreeKeys
from research.sources.models import Reference, Source
from research.sources.shapes import BibliographyReply, RecordInput

ORIGIN = "import"
_NOT_IN_A_KEY = re.compile(r"^\W|[^\w:.#$%&+?~'-]")


def import_bibliography(
    *, caller: Caller, name: str, bibliography: Bibliography, line: Line | None = None
) -> BibliographyReply:
    """Each record becomes a source, unless its work is one already. A line keeps its own keys."""
    findings = refuse_on(bibliography.findings)
    caller = replace(caller, via=Via.IMPORT)
    with writing_to(line, caller) if line else writing(caller) as log:
        shelf = _Shelf(caller, has_line=line is not None)
        entries = list(_allowed(caller.project, name, bibliography, findings))
        sources = {entry.key: shelf.place(entry, findings) for entry in entries}
        log.add_all(shelf.new)
        references = _list_in(log, line, entries, sources) if line else []
    differing = [each for each in references if each.record != each.source.record]
    stored = [citation_of(row) for rows in (shelf.new, differing) for row in rows]
    return BibliographyReply(
        records_found=bibliography.found,
        records_read=len(entries),
        sources_added=len(shelf.new),
        keys={key: source.key for key, source in sources.items()},
        findings=[*findings, *asked(CITATION_CHECKS, caller.project, stored)],
    )


def bibliography_entries(project: Project, line: Line | None = None) -> list[Entry]:
    """Every source, or those that a line lists, cites or rests on, under the line's own keys."""
    sources = Source.objects.filter(project=project).order_by("seq")
    if line is None:
        return [Entry(key, record or {}) for key, record in sources.values_list("key", "record")]
    used = {key: source.record for key, source in load_line(line).sources.items()}
    listed = dict(line.references.order_by("seq").values_list("key", "source__record"))
    return [Entry(key, record or {}) for key, record in (listed | used).items()]


def usable_key(key: str) -> str:
    """A bibliography's key may have characters that a route's cannot."""
    return _NOT_IN_A_KEY.sub("_", key[:190])


def _allowed(
    project: Project, name: str, bibliography: Bibliography, findings: list[Finding]
) -> Iterator[Citation]:
    """The records that may be stored. Each of the others adds its reason to `findings`."""
    entries = []
    for entry in bibliography.entries:
        place = Place(f"references/{entry.key}", name, entry.line)
        try:
            entries.append(Citation(storable(entry.key), storable(entry.record), place))
        except ValueError as error:
            findings.append(REFERENCE_UNREAD.on(place, f"The record was not read: it {error}."))
    faults = [finding for finding in asked(CITATION_RULES, project, entries) if finding.is_error]
    findings += faults
    refused = {finding.subject for finding in faults}
    return (entry for entry in entries if entry.place.subject not in refused)


class _Shelf:
    """The project's sources, and those about to be added, indexed so that no search is long."""

    def __init__(self, caller: Caller, *, has_line: bool) -> None:
        self.caller, self.has_line = caller, has_line
        self.new: list[Source] = []
        self.by_key: dict[str, Source] = {}
        self.by_doi: defaultdict[str | None, list[Citation]] = defaultdict(list)
        self.renamed: dict[tuple[str, str], Source] = {}
        self.free = FreeKeys(self.by_key)
        for source in Source.objects.filter(project=caller.project).order_by("seq"):
            self._hold(source)

    def place(self, entry: Citation, findings: list[Finding]) -> Source:
        source = self._known(entry) or self._add(entry)
        if self.has_line:
            return source
        if source.key != entry.key:
            is_twin = not source.key.startswith(usable_key(entry.key))
            code = SOURCE_KNOWN if is_twin else REFERENCE_DOUBTFUL
            message = f"{entry.key} is the source {source.key}."
            findings.append(code.on(entry, message, fix=SOURCE_KNOWN.fix))
        elif source.record != entry.record:
            message = f"The source {source.key} has other fields, which were left as they are."
            findings.append(REFERENCE_DOUBTFUL.on(entry, message, fix="Correct the source."))
        return source

    def _known(self, entry: Citation) -> Source | None:
        key = usable_key(entry.key)
        if source := self.by_key.get(key):
            held = citation_of(source)
            alike = held.doi == entry.doi and held.work == entry.work
            if source.record == entry.record or (alike and held.title.same_as(entry.title)):
                return source
            if renamed := self.renamed.get((key, digest(entry.record))):
                return renamed
        twin = entry.twin_among(self.by_doi[entry.doi]) if entry.doi else None
        return self.by_key[twin.key] if twin else None

    def _add(self, entry: Citation) -> Source:
        written = RecordInput.model_construct(record=dict(entry.record), origin=ORIGIN)
        self.new.append(new_source(self.caller, self.free.like(usable_key(entry.key)), written))
        self._hold(self.new[-1])
        return self.new[-1]

    def _hold(self, source: Source) -> None:
        citation = citation_of(source)
        self.by_key[source.key] = source
        self.by_doi[citation.doi].append(citation)
        if numbered := re.fullmatch("(.+)-[0-9]+", source.key):
            self.renamed[numbered[1], digest(source.record)] = source


def _list_in(
    log: Log, line: Line, entries: list[Citation], sources: dict[str, Source]
) -> list[Reference]:
    listed = {each.key: each for each in line.references.select_related("source")}
    added, revised = [], []
    for entry in entries:
        source, record = sources[entry.key], dict(entry.record)
        if (reference := listed.get(entry.key)) is None:
            added.append(Reference(line=line, key=entry.key, source=source, record=record))
        elif reference.record != record:
            reference.source, reference.record = source, record
            revised.append(reference)
    log.add_all(added)
    log.revise_all(revised)
    return [*added, *revised]
