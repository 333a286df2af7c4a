"""The command line's way to a server. Importing this loads neither Django nor httpx.

    @claim.command()
    def withdraw(claim: str, line: LineOption, reason: str, as_json: JsonFlag = False) -> None:
        with connect() as api:
            reply = api.post(route("lines", line, "claims", claim, "withdraw"), {"reason": reason})
        answer(reply, [f"Withdrew {claim}."], as_json=as_json)

Whatever goes wrong is raised as a Refusal, which the program prints. `Unreachable` is the one that
means "try again later": the server gave no answer, so a write may or may not have been stored.
"""

from contextlib import closing
from typing import TYPE_CHECKING

from ledger.client.address import Address, route
from ledger.client.inputs import (
    AnyLineOption,
    LineOption,
    RevisionOption,
    file_input,
    json_input,
    object_input,
    rows_input,
    save,
    stated,
    text_input,
)
from ledger.client.outbox import send_kept
from ledger.client.refusals import Refused, Unreachable, finding_lines

if TYPE_CHECKING:
    from ledger.client.witness import Witness

__all__ = [
    "AnyLineOption",
    "LineOption",
    "Refused",
    "RevisionOption",
    "Unreachable",
    "connect",
    "file_input",
    "finding_lines",
    "json_input",
    "object_input",
    "route",
    "rows_input",
    "save",
    "stated",
    "text_input",
]


def connect() -> closing["Witness"]:
    """A client for CLAIMLEDGER_URL, CLAIMLEDGER_TOKEN and CLAIMLEDGER_PROJECT."""
    from ledger.client.witness import Witness

    address = Address.from_environment()
    send_kept(address)
    return closing(Witness(address))
