"""What an importer needs of authorities. Only the gate of this kind makes one."""

from typing import Any

AUTHORITY = "authority"


def as_proposal(written: Any) -> Any:
    """That a file calls something verified is only the file's word, and is passed on as that."""
    if not isinstance(written, dict) or "verified" not in written:
        return written
    fields = dict(written)
    stamp = fields.pop("verified")
    told = ", ".join(map(str, stamp.values())) if isinstance(stamp, dict) else stamp
    said = f"The file says, unconfirmed, that this was verified: {told}."
    return fields | {"note": f"{fields.get('note') or ''} {said}".strip()}
