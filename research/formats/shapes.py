from datetime import datetime
from uuid import UUID

from ledger.findings import Finding
from ledger.shapes import ActorName, Input, Reply, Slug


class ImportInput(Input):
    format: Slug
    name: Slug
    """What the folder is called. A later import under the same name revises what this one made."""


class ImportReply(Reply):
    id: UUID
    format: str
    name: str
    digest: str
    lines: list[str]
    findings: list[Finding]
    """What could not be made into records. Its files are kept all the same."""
    author: ActorName
    created_at: datetime
    seq: int


class ImportedReply(ImportReply):
    changed: bool
    """False when the very same files had been imported already."""
