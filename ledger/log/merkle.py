"""The Merkle tree of RFC 6962.

Each leaf keeps a column: its own hash, then the root of each perfect subtree that it completes.
A root, a proof or the next column then needs only the columns of a few leaves.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

HASH_SIZE = 32


def leaf_hash(entry: bytes) -> bytes:
    return hashlib.sha256(b"\x00" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\x01" + left + right).digest()


def peak_ends(size: int) -> list[int]:
    """The last leaf (from 1) of each perfect subtree of a tree of `size` leaves, left to right."""
    return [size >> bit << bit for bit in reversed(range(size.bit_length())) if size >> bit & 1]


class Tree:
    """The right edge of a tree, which is all that appending and the root depend on."""

    def __init__(self, size: int = 0, peak_columns: Iterable[bytes] = ()) -> None:
        self.size = size
        self._peaks = [column[-HASH_SIZE:] for column in peak_columns]

    def append(self, entry: bytes) -> bytes:
        """Add a leaf, and return its column."""
        column = [leaf_hash(entry)]
        self.size += 1
        while self.size % (1 << len(column)) == 0:
            column.append(node_hash(self._peaks.pop(), column[-1]))
        self._peaks.append(column[-1])
        return b"".join(column)

    @property
    def root(self) -> bytes:
        if not self._peaks:
            return hashlib.sha256().digest()
        return reduce(lambda right, left: node_hash(left, right), reversed(self._peaks))


def inclusion_spans(index: int, size: int) -> list[range]:
    """The leaves (from 0) under each hash of the proof of one leaf, from its sibling upward."""
    spans, within = [], range(size)
    while len(within) > 1:
        left, right = _halves(within)
        within, sibling = (left, right) if index in left else (right, left)
        spans.append(sibling)
    return spans[::-1]


def consistency_spans(earlier: int, size: int) -> list[range]:
    """The leaves under each hash of the proof that a tree extends its first `earlier` leaves."""
    if not 0 < earlier < size:
        return []
    last_peak = range(earlier - (earlier & -earlier), earlier)
    above = [span for span in inclusion_spans(earlier - 1, size) if span.start not in last_peak]
    # A peak that starts at 0 is the earlier root, which whoever checks the proof has.
    return [last_peak, *above] if last_peak.start else above


def span_ends(span: range) -> list[int]:
    """The leaves (from 1) whose columns `span_root` reads."""
    return [span.start + end for end in peak_ends(len(span))]


def span_root(span: range, columns: Mapping[int, bytes]) -> bytes:
    peaks, start = [], span.start
    for end in span_ends(span):
        peaks.append(columns[end][: (end - start).bit_length() * HASH_SIZE])
        start = end
    return Tree(len(span), peaks).root


def proves_inclusion(
    proof: Sequence[bytes], entry: bytes, index: int, size: int, root: bytes
) -> bool:
    spans = inclusion_spans(index, size)
    if index not in range(size) or len(proof) != len(spans):
        return False
    return _climb(leaf_hash(entry), index, zip(spans, proof, strict=True)) == root


def proves_consistency(
    proof: Sequence[bytes], earlier: int, earlier_root: bytes, size: int, root: bytes
) -> bool:
    spans = consistency_spans(earlier, size)
    if earlier > size or len(proof) != len(spans):
        return False
    if not spans:
        return earlier_root == (root if earlier else Tree().root)
    steps = list(zip(spans, proof, strict=True))
    peak = steps.pop(0)[1] if spans[0].stop == earlier else earlier_root
    before = [(span, node) for span, node in steps if span.start < earlier]
    last = earlier - 1
    return _climb(peak, last, before) == earlier_root and _climb(peak, last, steps) == root


def _halves(span: range) -> tuple[range, range]:
    split = 1 << (len(span) - 1).bit_length() - 1
    return span[:split], span[split:]


def _climb(node: bytes, index: int, siblings: Iterable[tuple[range, bytes]]) -> bytes:
    for span, sibling in siblings:
        node = node_hash(sibling, node) if span.start < index else node_hash(node, sibling)
    return node
