from datetime import datetime

from ledger.shapes import ActorName, Input, Reply


class PushInput(Input):
    """Send the bundle as the multipart field `file`."""


class PushReply(Reply):
    head: str
    sha256: str
    author: ActorName
    """Who sent it. The server did not see these commits being made."""
    created_at: datetime
    seq: int
