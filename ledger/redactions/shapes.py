from typing import Annotated
from uuid import UUID

from pydantic import Field

from ledger.shapes import Count, Input

MOST_RECORDS = 20_000


class RedactionProposal(Input):
    records: Annotated[dict[UUID, Count], Field(min_length=1, max_length=MOST_RECORDS)]
    """For each record, the `seq` of the last state that is to go. Earlier ones go with it."""
