from typing import Annotated

from pydantic import Field

from ledger.projects.options import Option

SPOT_CHECK_CLAIMS = Option(
    "spot_check_claims",
    Annotated[int, Field(ge=1, le=100)],
    5,
    "How many claims a person reads beside their passages before a clean build.",
)
