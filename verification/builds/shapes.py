from datetime import datetime
from enum import StrEnum
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field

from ledger.findings import Finding
from ledger.shapes import ActorName, Input, Reply
from verification.builds.manifest import Manifest
from verification.builds.rendering import DEFAULT_STYLE, STYLES, Format


class Draft(StrEnum):
    WATERMARK = "watermark"
    CLEAN = "clean"


def _known_style(style: str) -> str:
    if style not in STYLES:
        raise ValueError(f"should be one of {', '.join(STYLES)}")
    return style


class BuildOrder(Input):
    draft: Draft
    """`watermark` always builds. `clean` needs a sound ladder and a person's answer."""
    format: Format = Format("md")
    style: Annotated[
        str, AfterValidator(_known_style), Field(json_schema_extra={"enum": [*STYLES]})
    ] = DEFAULT_STYLE


class BuildAccepted(Reply):
    job: UUID
    url: str
    """Where the built file can be fetched once the job is done."""
    manifest_url: str


class BuildReply(Reply):
    id: UUID
    revision: int
    draft: Draft
    format: Format
    style: str
    sha256: str
    url: str
    manifest: Manifest | None
    """Null once it is redacted."""
    findings: list[Finding]
    """What the re-checks have since found about anything that it was made from."""
    requested_by: ActorName
    created_at: datetime
    seq: int
