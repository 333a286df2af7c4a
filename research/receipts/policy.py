from typing import Annotated

from pydantic import Field

from ledger.projects.options import Option

LIVE_BASELINE_DAYS = Option(
    "live_baseline_days",
    Annotated[int, Field(ge=1, le=3650)],
    7,
    "For how many days a receipt can bear out a claim about the present.",
)
