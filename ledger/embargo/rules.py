"""The marker that a writer puts in anything that must not go out."""

from collections.abc import Iterator

from ledger.embargo.codes import EMBARGO_LEAK
from ledger.findings import Finding

# The second is the one in the Learning Design Wiki's files.
MARKERS = ("CLAIMLEDGER-EMBARGO", "LDA-EMBARGO")


def is_marked(content: str | bytes) -> bool:
    if isinstance(content, bytes):
        return any(marker.encode() in content for marker in MARKERS)
    return any(marker in content for marker in MARKERS)


def unmarked(text: str) -> str:
    """For a record that can never be edited. An Embargo takes the marker's place."""
    for marker in MARKERS:
        text = text.replace(marker, "(filed under embargo)")
    return text


def marker_findings(subject: str, content: str | bytes) -> Iterator[Finding]:
    if is_marked(content):
        yield EMBARGO_LEAK.on(subject, f"{subject} has the embargo marker.")
