"""Where the server is, and how its routes are spelt."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote

from ledger.cli import Misuse
from ledger.client.codes import CLIENT_UNCONFIGURED
from ledger.codes import NOT_FOUND
from ledger.findings import Refusal

DEFAULT_URL = "http://localhost:8000"


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)
    project: str = ""
    """The token's own project, if this is empty."""

    @classmethod
    def from_environment(cls) -> Self:
        url, token, project = (
            os.environ.get(f"CLAIMLEDGER_{name}", "").strip()
            for name in ("URL", "TOKEN", "PROJECT")
        )
        if not re.fullmatch(r"[!-~]+", token):
            message = f"CLAIMLEDGER_TOKEN is not {'a token' if token else 'set'}."
            fix = "Set it to a token from the members page, or from `claimledger admin add-agent`."
            raise Misuse(CLIENT_UNCONFIGURED.on("CLAIMLEDGER_TOKEN", message, fix=fix))
        return cls(url.rstrip("/") or DEFAULT_URL, token, project)


def route(*steps: object) -> str:
    """The route with these steps, each of which stays one step whatever a user typed."""
    names = [str(step) for step in steps]
    for name in names:
        if name in ("", ".", "..") or "/" in name:
            raise Refusal(NOT_FOUND.on(name or "request", f"No record can be called '{name}'."))
    return "".join(quote(name, safe="", errors="surrogateescape") + "/" for name in names)
