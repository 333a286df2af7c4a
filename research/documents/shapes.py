from datetime import datetime
from typing import Annotated

from pydantic import Field

from ledger.findings import Finding
from ledger.shapes import MAX_BATCH, ActorName, Input, Label, LongText, Name, Reply
from research.claims.shapes import ClaimFields


class DocumentInput(Input):
    title: Label
    text: LongText
    """Pandoc Markdown. `[A sentence]{#c0001}` marks a claim, and `[@key, p. 7]` cites."""
    kind: Label | None = None
    """`report` unless stated."""
    claims: Annotated[dict[Name, ClaimFields], Field(max_length=MAX_BATCH)] = {}
    """By a span's id, the other fields of the claim to make or revise from its words."""


class DocumentSummary(Reply):
    slug: str
    revision: int
    kind: str
    title: str
    author: ActorName
    created_at: datetime
    seq: int


class DocumentReply(DocumentSummary):
    text: str
    claims: list[str]
    """The ids that its spans carry."""
    findings: list[Finding]
    """The errors and warnings on it, its claims and its sources."""


class PutDocumentReply(DocumentReply):
    reverification_needed: list[str]
    """The claims whose checks and verdicts lapsed with this edit."""
