from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from ledger.findings import Finding
from ledger.shapes import ActorName, Input, LongText, Name, OptionalText, Reply, Slug, Text
from research.lines.snapshot import Method, Tier
from research.lines.state import Deliverable, Direction, Evaluation, Met, Phase


class CriterionInput(Input):
    id: Name
    criterion: Text


class LineInput(Input):
    slug: Slug
    question: Text
    ask: LongText
    """The asker's own words, verbatim."""
    success: Annotated[list[CriterionInput], Field(max_length=100)] = []
    """What would count as an answer, for each part of the ask."""
    method: Method = Method.INQUIRY
    tier: Tier = Tier.STUDY
    allow_open: OptionalText = ""
    """Why this line is opened while others of yours are still open."""
    supersedes: Slug | None = None
    """The earlier line whose question this one takes up again."""
    evaluation: Evaluation | None = None
    """The metric and baseline, which the first result locks."""
    deliverable: Deliverable | None = None


class CriterionReply(Reply):
    id: str
    criterion: str
    verdict: Met | None = None
    evidence: list[str] = []


class LineReply(Reply):
    slug: str
    question: str
    ask: str
    success: list[CriterionReply]
    method: Method
    tier: Tier
    rules: int
    allow_open: str
    revision: int
    supersedes: str
    phase: Phase
    direction: Direction
    evaluation: dict[str, Any]
    hypotheses: list[dict[str, Any]]
    deliverable: dict[str, Any]
    closed: dict[str, Any]
    author: ActorName
    created_at: datetime
    seq: int


class WrittenLineReply(LineReply):
    findings: list[Finding]
    """The warnings that it was stored with."""
