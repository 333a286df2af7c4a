"""A checkpoint (c2sp.org/tlog-checkpoint): a log's name, size and root, in a signed note."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from ledger.findings import Finding, Refusal
from ledger.log.codes import CHECKPOINT_INVALID, LOG_REWRITTEN
from ledger.log.notes import Key, NoteError, from_base64, split_note, to_base64


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{to_base64(self.root)}\n"

    @classmethod
    def stated(cls, note: str, subject: str) -> Self:
        """What a note says, whoever signed it."""
        with trusting(subject):
            text, _ = split_note(note)
            if not (match := re.match(r"(.+)\n(0|[1-9][0-9]{0,14})\n(.{43}=)\n", text)):
                raise NoteError("it does not start with a log's name, size and root")
            return cls(match[1], int(match[2]), from_base64(match[3]))

    @classmethod
    def signed(cls, note: str, key: Key, subject: str) -> Self:
        checkpoint = cls.stated(note, subject)
        with trusting(subject):
            key.open(note)
            if checkpoint.origin != key.name:
                raise NoteError("it names another log than its key does")
        return checkpoint


@contextmanager
def trusting(subject: str) -> Iterator[None]:
    try:
        yield
    except NoteError as error:
        message = f"{subject} cannot be trusted: {error}."
        raise Refusal(CHECKPOINT_INVALID.on(subject, message)) from error


def extension_findings(
    kept: str, subject: str, now: Checkpoint, key: Key, starts_with: Callable[[Checkpoint], bool]
) -> Iterator[Finding]:
    """Whether the log at `now` is the log of the note `kept`, with nothing but additions."""
    earlier = Checkpoint.stated(kept, subject)
    if earlier.origin != now.origin:
        message = f"This is the log {now.origin}, and the checkpoint is of {earlier.origin}."
    elif earlier.size > now.size:
        message = f"The log has {now.size} entries, and had {earlier.size} at the checkpoint."
    elif not starts_with(earlier):
        message = f"The log's first {earlier.size} entries are not those of the checkpoint."
    else:
        try:
            key.open(kept)
            return
        except NoteError as error:
            message = f"The log's present key does not vouch for the checkpoint: {error}."
    yield LOG_REWRITTEN.on(subject, message)
