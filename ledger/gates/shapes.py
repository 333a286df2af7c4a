from typing import Annotated

from pydantic import StringConstraints

from ledger.shapes import Input, JsonObject, Label, OptionalText, Storable


class GateInput(Input):
    kind: Label
    subject: Annotated[str, StringConstraints(min_length=1, max_length=500), Storable]
    """The record in question, as findings name it, such as `moss/documents/report`."""
    note: OptionalText = ""
    proposal: JsonObject = {}
    """Values for the person to accept, for the kinds of gate that take them."""
