"""A claim as callers write it, by the API or in `claims.jsonl`."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from ledger.findings import Place
from ledger.shapes import Count, Input, Label, Name, OptionalText, Storable, Text, as_list
from research.claims.snapshot import (
    Bearing,
    ClaimKind,
    ClaimSnapshot,
    EvidenceKind,
    EvidenceSnapshot,
    Provenance,
    Scope,
    Standing,
    Strength,
)
from research.lines.state import Texts

Target = Annotated[str, StringConstraints(min_length=1, max_length=500), Storable]
PageName = Annotated[
    Label,
    BeforeValidator(
        lambda page: str(page) if type(page) is int else page, json_schema_input_type=Label | int
    ),
]

_TARGET_KINDS = {
    "claim": EvidenceKind.CLAIM,
    "artifact": EvidenceKind.ARTIFACT,
    "receipt": EvidenceKind.RECEIPT,
    "path": EvidenceKind.CODE,
    "observation": EvidenceKind.OBSERVATION,
}
# The first of these that a claim rests on decides its kind.
_CLAIM_KINDS = {
    EvidenceKind.ARTIFACT: ClaimKind.EVIDENCE,
    EvidenceKind.RECEIPT: ClaimKind.EVIDENCE,
    EvidenceKind.OBSERVATION: ClaimKind.EVIDENCE,
    EvidenceKind.CODE: ClaimKind.CODE,
    EvidenceKind.CLAIM: ClaimKind.DERIVATION,
}
_DERIVED_FIELDS = ("status", "rung")


class EvidenceInput(Input):
    """Exactly one of source, claim, artifact, receipt, path and observation."""

    source: Label | None = None
    quote: Text | None = None
    """Copied exactly from the source. Mark what you leave out with an ellipsis."""
    page: PageName | None = None
    absent: Annotated[list[Label], Field(min_length=1, max_length=50)] | None = None
    """Terms that the source does not contain."""
    version: Count | None = None
    """The version of the source; by default its newest."""
    claim: Name | None = None
    artifact: Target | None = None
    receipt: Target | None = None
    path: Target | None = None
    commit: Annotated[str, StringConstraints(pattern="^[0-9a-f]{7,64}$")] | None = None
    observation: Target | None = None
    bearing: Bearing | None = None
    """`supports` unless stated; an observation must state it."""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if sum(bool(getattr(self, name)) for name in ("source", *_TARGET_KINDS)) != 1:
            raise ValueError(f"give exactly one of source, {', '.join(_TARGET_KINDS)}")
        if not self.source and (self.quote or self.page or self.absent or self.version):
            raise ValueError("quote, page, absent and version go with a source")
        if self.absent and (self.quote or self.page):
            raise ValueError("absent is about the whole source, so it takes no quote or page")
        if bool(self.path) != bool(self.commit):
            raise ValueError("path and commit go together")
        if self.observation and self.bearing is None:
            raise ValueError("an observation must state its bearing")
        return self

    def snapshot(self) -> EvidenceSnapshot:
        named = next((name for name in _TARGET_KINDS if getattr(self, name)), None)
        return EvidenceSnapshot(
            kind=_TARGET_KINDS[named] if named else self._kind_on_source(),
            bearing=self.bearing or Bearing.SUPPORTS,
            source=self.source or "",
            version=self.version,
            quote=self.quote or "",
            page=self.page or "",
            absent=tuple(self.absent or ()),
            target=getattr(self, named) if named else "",
            commit=self.commit or "",
        )

    def _kind_on_source(self) -> EvidenceKind:
        if self.quote:
            return EvidenceKind.QUOTE
        if self.absent:
            return EvidenceKind.ABSENCE
        return EvidenceKind.POINTER if self.page else EvidenceKind.PARAPHRASE


def evidence_as_written(evidence: EvidenceSnapshot) -> dict[str, Any]:
    """The fields of `EvidenceInput` that give this evidence."""
    fields = {
        "source": evidence.source,
        "quote": evidence.quote,
        "page": evidence.page,
        "absent": list(evidence.absent),
        "version": evidence.version,
        **{name: evidence.target for name, kind in _TARGET_KINDS.items() if kind is evidence.kind},
        "commit": evidence.commit,
        "bearing": evidence.bearing.value,
    }
    return {name: value for name, value in fields.items() if value}


class ClaimFields(Input):
    """A field that is left out keeps its value, or takes its default in a new claim."""

    evidence: Annotated[list[EvidenceInput], Field(max_length=100)] | None = None
    kind: ClaimKind | None = None
    """Taken from the evidence unless stated."""
    strength: Strength | None = None
    """`descriptive` unless stated."""
    falsification: OptionalText | None = None
    """What would show the claim wrong. Required, except on a literature claim."""
    scope: Scope | None = None
    supersedes: Name | Annotated[list[Name], Field(max_length=100)] | None = None
    provenance: Provenance | None = None
    standing: Standing | None = None
    """Your own view of the claim. It never feeds the status."""
    trace: Texts | None = None
    """The items of the deliverable's ask that it answers, such as `A1`."""
    recheck_by: date | None = None
    """After this day it needs attention."""

    @model_validator(mode="before")
    @classmethod
    def _ignore_what_is_derived(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if name not in _DERIVED_FIELDS}

    def applied_to(self, claim: ClaimSnapshot) -> ClaimSnapshot:
        names = ("kind", "strength", "falsification", "provenance", "standing")
        changes = {name: value for name in names if (value := getattr(self, name)) is not None}
        for name in self.model_fields_set & {"scope", "recheck_by"}:
            changes[name] = getattr(self, name)
        if self.supersedes is not None:
            changes["supersedes"] = tuple(as_list(self.supersedes))
        if self.trace is not None:
            changes["trace"] = tuple(self.trace)
        if self.kind is not None:
            changes["derived"] = ()
        if self.evidence is not None:
            changes["evidence"] = evidence = tuple(item.snapshot() for item in self.evidence)
            if claim.kind is kind_of(claim.evidence):
                changes.setdefault("kind", kind_of(evidence))
        return replace(claim, **changes)


def kind_of(evidence: tuple[EvidenceSnapshot, ...]) -> ClaimKind:
    present = {item.kind for item in evidence}
    return next((v for k, v in _CLAIM_KINDS.items() if k in present), ClaimKind.LITERATURE)


class ClaimInput(ClaimFields):
    id: Name | None = None
    """Unique in the line; `c0001` upward unless given."""
    statement: Text
    """One sentence."""

    @model_validator(mode="after")
    def _required_text_is_not_null(self) -> Self:
        if self.falsification is None and "falsification" in self.model_fields_set:
            claim = self.snapshot("", Place(""))
            if claim.needs_falsification:
                raise ValueError("falsification is null, and this kind of claim needs one")
        return self

    def snapshot(self, claim_id: str, place: Place) -> ClaimSnapshot:
        return self.applied_to(ClaimSnapshot(id=claim_id, place=place, statement=self.statement))


class ClaimEdit(ClaimFields):
    statement: Text | None = None

    def applied_to(self, claim: ClaimSnapshot) -> ClaimSnapshot:
        return replace(super().applied_to(claim), statement=self.statement or claim.statement)


class Withdrawal(Input):
    reason: Text
