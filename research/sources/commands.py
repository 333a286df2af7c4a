from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ledger.actors.caller import Caller
from ledger.blobs.store import put_file
from ledger.canonical import sha256
from ledger.findings import Refusal, refuse_on
from ledger.log.writing import writing
from ledger.models import stale_edit_findings
from research.sources.citing import citation_of, twin_of
from research.sources.codes import SOURCE_EXISTS
from research.sources.extraction import inspect
from research.sources.identifiers import normal_doi
from research.sources.models import Source, SourceVersion
from research.sources.queries import source_named, sources
from research.sources.shapes import RecordInput
from research.sources.snapshot import Custody


@dataclass(frozen=True)
class Content:
    """Bytes that are known to be readable. Make it before the lock is taken: that is slow."""

    data: bytes
    media_type: str
    custody: Custody
    name: str = ""
    stated_complete: bool = False

    @classmethod
    def of_file(cls, name: str, data: bytes, custody: Custody = Custody.UPLOADED) -> Self:
        return cls(data, inspect(data, name), custody, name)

    @classmethod
    def of_text(cls, text: str, *, complete: bool) -> Self:
        return cls(text.encode(), "text/plain", Custody.SUPPLIED, stated_complete=complete)

    def is_held_by(self, version: SourceVersion) -> bool:
        mine = (sha256(self.data), self.custody, self.stated_complete)
        return mine == (version.sha256, version.custody, version.stated_complete)


def add_source(
    *,
    caller: Caller,
    key: str,
    reference: RecordInput,
    content: Content | None = None,
    witnessed: Mapping[str, str] | None = None,
) -> Source:
    """Add a source. The same one again changes nothing, and a work with a DOI is held only once.

    `witnessed` gives the origin of each field that the server itself read.
    """
    new = new_source(caller, key, reference)
    new.origins |= _witnessed(witnessed)
    record = new.record
    with writing(caller) as log:
        if source := sources(caller.project).filter(key=key).first():
            held = content is None or any(map(content.is_held_by, source.versions.all()))
            if not held or (record and _comparable(record) != _comparable(source.record)):
                raise Refusal(SOURCE_EXISTS.on(source.subject, f"The key {key} is taken."))
            if content:
                put_file(content.data)
            return source
        kept = twin_of(caller.project, citation_of(new)) or log.add(new)
        return keep_in(caller=caller, key=kept.key, content=content)


def new_source(caller: Caller, key: str, reference: RecordInput) -> Source:
    record = _without_empty_fields(reference.record)
    return Source(key=key, record=record, origins=_origins(caller, reference))


def keep_in(*, caller: Caller, key: str, content: Content | None) -> Source:
    """The source, with this content among its versions."""
    source = source_named(caller.project, key)
    if content is None or any(map(content.is_held_by, source.versions.all())):
        return source
    add_version(caller=caller, source=source, content=content)
    return source_named(caller.project, key)


def add_sources(*, caller: Caller, records: Mapping[str, Mapping[str, Any]], origin: str) -> None:
    """Add many works at once. The caller holds the lock, and has seen that each is new."""
    with writing(caller) as log:
        written = {key: RecordInput(record=dict(r), origin=origin) for key, r in records.items()}
        log.add_all(
            [
                Source(key=k, record=w.record, origins=_origins(caller, w))
                for k, w in written.items()
            ]
        )


def add_version(*, caller: Caller, source: Source, content: Content) -> SourceVersion:
    """New bytes are a new version. The same bytes again only mend the stored copy."""
    with writing(caller) as log:
        file_hash = put_file(content.data)
        newest = SourceVersion.objects.filter(source=source).order_by("number").last()
        if newest and content.is_held_by(newest):
            return newest
        return log.add(
            SourceVersion(
                source=source,
                number=newest.number + 1 if newest else 1,
                sha256=file_hash,
                size=len(content.data),
                media_type=content.media_type,
                name=content.name,
                custody=content.custody,
                stated_complete=content.stated_complete,
            )
        )


def correct_record(
    *,
    caller: Caller,
    source: Source,
    correction: RecordInput,
    based_on: int | None = None,
    witnessed: Mapping[str, str] | None = None,
) -> Source:
    """Set the fields that are given, each with its origin. Null removes a field."""
    with writing(caller) as log:
        source = source_named(caller.project, source.key)
        refuse_on(stale_edit_findings(source.subject, source.revision, based_on))
        record = _without_empty_fields(source.record | correction.record)
        told = source.origins | _origins(caller, correction) | _witnessed(witnessed)
        origins = {name: told[name] for name in record}
        if (record, origins) == (source.record, source.origins):
            return source
        source.record, source.origins = record, origins
        source.revision += 1
        return log.revise(source)


def _without_empty_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    # The key is the id, whatever the record calls itself.
    return {k: value for k, value in record.items() if k != "id" and value not in (None, "", [])}


def _comparable(record: Mapping[str, Any]) -> dict[str, Any]:
    return {**record, "DOI": normal_doi(record.get("DOI")) or record.get("DOI")}


def _witnessed(origins: Mapping[str, str] | None) -> dict[str, Any]:
    return {name: {"origin": told, "reported_by": None} for name, told in (origins or {}).items()}


def _origins(caller: Caller, reference: RecordInput) -> dict[str, Any]:
    stated = reference.origin
    return {
        name: {
            "origin": stated.get(name) if isinstance(stated, dict) else stated,
            "reported_by": str(caller.actor),
        }
        for name in _without_empty_fields(reference.record)
    }
