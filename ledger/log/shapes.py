from typing import Annotated, Any

from pydantic import StringConstraints

from ledger.canonical import canonical
from ledger.log.notes import to_base64
from ledger.shapes import Reply

Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


class Leaf(Reply):
    """An entry, exactly as it was hashed."""

    seq: int
    at: str
    actor: str
    action: str
    subject: str
    payload_sha256: str

    @property
    def kind(self) -> str:
        return self.action.partition(".")[0]

    def leaf(self) -> bytes:
        return canonical({name: getattr(self, name) for name in Leaf.model_fields})


class EntryReply(Leaf):
    """The first six fields are the leaf, exactly as it was hashed."""

    actor_name: str
    payload: dict[str, Any] | None
    """Null once it is redacted, and while it is under embargo."""


class Proof(Reply):
    checkpoint: str
    """A signed note."""
    key: str
    """The key that verifies it."""
    hashes: list[Sha256]
    """As RFC 6962 orders them."""

    @property
    def nodes(self) -> list[bytes]:
        return [bytes.fromhex(node) for node in self.hashes]


class IncludedEntry(Proof):
    entry: EntryReply

    def as_text(self) -> str:
        head = [f"extra {to_base64(self.entry.leaf())}", f"index {self.entry.seq - 1}"]
        lines = ["c2sp.org/tlog-proof@v1", *head, *map(to_base64, self.nodes)]
        return "\n".join([*lines, "", self.checkpoint])
