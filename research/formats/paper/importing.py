"""A paper folder as a line of the project."""

import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ledger.actors.caller import Caller
from ledger.findings import Code, Finding, Place, Refusal
from ledger.shapes import parse
from research.claims.commands import put_claims, withdraw_claim
from research.claims.queries import claim_snapshots, claims
from research.claims.shapes import ClaimEdit
from research.claims.snapshot import ClaimSnapshot
from research.documents.commands import put_document
from research.documents.shapes import DocumentInput
from research.formats.archive import read_bytes
from research.formats.commands import Stored, line_for_import
from research.formats.options import Options
from research.formats.paper.attachments import file_stem
from research.formats.paper.claims_file import claim_fields
from research.formats.paper.layout import Layout
from research.formats.paper.reading import Paper
from research.formats.queries import latest_imports
from research.formats.shelf import stated_complete
from research.lines.commands import writing_to
from research.lines.models import Line
from research.lines.shapes import LineInput
from research.lines.snapshot import Method
from research.sources.commands import Content, add_source, add_version, correct_record
from research.sources.csl import FreeKeys
from research.sources.extraction.media import decode
from research.sources.models import Reference, Source
from research.sources.queries import sources
from research.sources.shapes import RecordInput, SourceKey

ORIGIN = "import"
INSPECTIONS_AT_ONCE = 4


class PaperImporter:
    """A later import under the same name revises the line, and withdraws claims that are gone."""

    def __init__(self, folder: Path, name: str) -> None:
        self.paper = Paper(Layout(folder, Options(), confined=True), name)
        self.findings = list(self.paper.findings)
        keys = list(self.paper.attachments.files)
        with ThreadPoolExecutor(INSPECTIONS_AT_ONCE) as pool:
            self.contents = dict(zip(keys, pool.map(self._content, keys), strict=True))

    def store(self, caller: Caller) -> Stored:
        earlier = latest_imports(caller.project, "paper").get(self.paper.slug)
        line = self._line(caller, is_known=earlier is not None)
        versions = self._store_sources(caller, line)
        read = self.paper.line(claim_snapshots(line).values())
        gone = set(earlier.made if earlier else ()) - read.claims.keys()
        for claim in claims(line).filter(name__in=gone):
            withdraw_claim(caller=caller, claim=claim, reason="The imported folder has dropped it.")
        stored = self._store_claims(caller, line, read.claims.values(), versions)
        for document in read.documents.values():
            content = DocumentInput(title=document.title, text=document.text)
            put_document(caller=caller, line=line, slug=document.slug, content=content)
        kept = read.claims.keys() & {*stored, *(earlier.made if earlier else ())}
        return Stored([line.slug], self.findings, made=sorted(kept))

    def _content(self, key: str) -> Content | None:
        path = self.paper.attachments.files[key]
        try:
            data = read_bytes(path, path.name)
            if (complete := stated_complete(path.name)) is not None:
                return Content.of_text(decode(data), complete=complete)
            return Content.of_file(path.name, data)
        except Refusal as refusal:
            self._note(refusal.findings, self.paper.source(key).place, f"{path.name}: ")
            return None

    def _line(self, caller: Caller, *, is_known: bool) -> Line:
        slug = self.paper.slug
        opening = LineInput(
            slug=slug,
            question=f"Do its sources bear out “{self.paper.title}”?",
            ask="Check this paper against its sources.",
            method=Method.PAPER,
            allow_open="It was imported.",
        )
        return line_for_import(caller, opening, is_known=is_known)

    def _store_sources(self, caller: Caller, line: Line) -> dict[str, int]:
        """By key, the version that holds the folder's own file."""
        known = {source.key: source for source in sources(caller.project)}
        listed = {each.key: each for each in line.references.select_related("source")}
        free, versions = FreeKeys(known), {}
        for key, entry in self.paper.entries.items():
            content = self.contents.get(key)
            try:
                written = parse(RecordInput, {"record": entry.record, "origin": ORIGIN})
                if reference := listed.get(key):
                    source = _corrected(caller, reference, written)
                elif key in known and _is_same(known[key], written, content):
                    source = known[key]
                else:
                    own_key = free.like(_usable(key))
                    source = add_source(caller=caller, key=own_key, reference=written)
                    known[source.key] = source
            except Refusal as refusal:
                self._note(refusal.findings, self.paper.source(key).place)
                continue
            if content:
                held = [each for each in source.versions.all() if content.is_held_by(each)]
                version = held or [add_version(caller=caller, source=source, content=content)]
                versions[key] = version[-1].number
            if reference is None:
                with writing_to(line, caller) as log:
                    log.add(Reference(line=line, key=key, source=source, record=written.record))
        return versions

    def _store_claims(
        self, caller: Caller, line: Line, read: Iterable[ClaimSnapshot], versions: Mapping[str, int]
    ) -> list[str]:
        """Store those that the rules allow. The others stay in the import's files."""
        edits, by_subject = {}, {}
        for claim in read:
            fields = claim_fields(claim)
            for item in fields["evidence"]:
                item["version"] = versions.get(item.get("source"))
            try:
                edits[claim.id] = parse(ClaimEdit, fields, claim.place)
            except Refusal as refusal:
                self.findings += refusal.findings
            by_subject[claim.place.subject] = claim
        while edits:
            try:
                put_claims(caller=caller, line=line, edits=edits)
                break
            except Refusal as refusal:
                faults = [finding for finding in refusal.findings if finding.is_error]
                if any(finding.subject not in by_subject for finding in faults):
                    raise
                for finding in faults:
                    self._note([finding], by_subject[finding.subject].place)
                    edits.pop(by_subject[finding.subject].id, None)
        return list(edits)

    def _note(self, findings: Iterable[Finding], place: Place, lead: str = "") -> None:
        self.findings += (Code.catalogue[f.code].on(place, lead + f.message) for f in findings)


def _is_same(source: Source, written: RecordInput, content: Content | None) -> bool:
    """Two papers may well use one key for two works."""
    versions = source.versions.all()
    same_file = content is None or not versions or any(map(content.is_held_by, versions))
    return same_file and source.record == written.record


def _corrected(caller: Caller, reference: Reference, written: RecordInput) -> Source:
    """Only what the bibliography has changed is set, so that others' corrections stand."""
    before, now = reference.record, written.record
    changes = {name: now.get(name) for name in {*before, *now} if now.get(name) != before.get(name)}
    if not changes:
        return reference.source
    correction = RecordInput(record=changes, origin=ORIGIN)
    source = correct_record(caller=caller, source=reference.source, correction=correction)
    reference.record = now
    with writing_to(reference.line, caller) as log:
        log.revise(reference)
    return source


def _usable(key: str) -> str:
    """A bibliography's key may have characters that a route's cannot."""
    try:
        return parse(SourceKey, key[:190])
    except Refusal:
        return re.sub(r"^\W", "_", file_stem(key)[:190])
