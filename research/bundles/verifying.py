"""Checking a bundle, with no database, server or network.

The seal shows that no byte changed since the export. Whoever holds the key could seal anything, so
all that follows the seal is checked against the log as well, and the log against a kept checkpoint.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from ledger.canonical import sha256
from ledger.findings import Finding, Place, Refusal, Severity, refuse_on
from ledger.log.checkpoints import Checkpoint, extension_findings, trusting
from ledger.log.merkle import Tree
from ledger.log.notes import Key, NoteError
from ledger.log.shapes import Leaf
from ledger.passkeys.rules import assertion_findings
from ledger.shapes import Reply, parse, read_json
from research.bundles import layout
from research.bundles.codes import (
    ANSWER_UNSIGNED,
    BUNDLE_ALTERED,
    BUNDLE_MISSING,
    CONTENT_WITHHELD,
    HISTORY_UNWITNESSED,
    PASSKEY_UNWITNESSED,
)
from research.bundles.shapes import BundleReport, Signer, Verified
from research.formats.archive import Entry

T = TypeVar("T")


class Kept(NamedTuple):
    """A checkpoint from before the export, and where it was read from."""

    note: str
    name: str


class _Payload(Reply):
    record: dict[str, Any]


class _Redaction(Reply):
    target: str
    through_seq: int


def verify_bundle(entries: Iterable[Entry], kept: Kept | None = None) -> BundleReport:
    try:
        bundle = _Bundle(entries)
        findings = [*bundle.findings(), *bundle.history_findings(kept)]
        if kept and not any(finding.is_error for finding in findings):
            findings += bundle.signer_findings(Checkpoint.stated(*kept))
    except Refusal as refusal:
        findings = list(refusal.findings)
    ok = not any(finding.is_error for finding in findings)
    return BundleReport(
        ok=ok,
        verified=bundle.verified(kept) if ok else None,
        findings=[f for f in findings if f.severity is not Severity.UNCHECKED],
        unchecked=[f for f in findings if f.severity is Severity.UNCHECKED],
    )


class _Bundle:
    """Making one refuses at the first thing that nothing after it could be read without."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.hashes: dict[str, str] = {}
        self.data: dict[str, bytes] = {}
        for path, data, _ in entries:
            if path in self.hashes:
                raise Refusal(_altered(path, "The archive holds two files of this name."))
            self.hashes[path] = sha256(data)
            if not path.startswith(layout.FILES):
                self.data[path] = data
        if not self.data.keys() & {layout.CONTENTS, layout.SEAL}:
            raise Refusal(BUNDLE_MISSING.on("bundle", f"There is no {layout.CONTENTS} in it."))
        refuse_on(self._sum_findings())
        self.contents = _parsed(layout.Contents, self._read(layout.CONTENTS), layout.CONTENTS)
        with trusting(layout.CONTENTS):
            self.key = Key.parse(self.contents.key)
        refuse_on(self._seal_findings())
        note = self._read(layout.CHECKPOINT).decode(errors="replace")
        self.checkpoint = Checkpoint.signed(note, self.key, layout.CHECKPOINT)
        self.leaves = self._read_leaves()
        self.records = dict(sorted(self._read_records(), key=lambda pair: pair[0]))

    def findings(self) -> Iterator[Finding]:
        yield from self._withholding_findings()
        yield from self._file_findings()
        yield from assertion_findings(
            (self.leaves[seq].action, self.leaves[seq].subject, record)
            for seq, record in self.records.items()
        )
        if unsigned := sum(passkey is None for _, passkey in self._answers()):
            message = f"Answers confirmed with a password, on the server's word alone: {unsigned}."
            yield ANSWER_UNSIGNED.on("gates", message)

    def history_findings(self, kept: Kept | None) -> Iterable[Finding]:
        if kept is None:
            return [HISTORY_UNWITNESSED.on("log")]
        return extension_findings(*kept, self.checkpoint, self.key, self._starts_with)

    def signer_findings(self, earlier: Checkpoint) -> Iterator[Finding]:
        for signer in self._signers():
            if signer.added > earlier.size:
                message = f"The passkey of {signer.person} was added after your checkpoint."
                yield PASSKEY_UNWITNESSED.on(f"log/{signer.added}", message)

    def verified(self, kept: Kept | None) -> Verified:
        signers = self._signers()
        return Verified.read(
            self.contents,
            entries=self.checkpoint.size,
            root=self.checkpoint.root.hex(),
            payloads=len(self.records),
            files=sum(path.startswith(layout.FILES) for path in self.hashes),
            answers_signed=sum(signer.answers for signer in signers),
            signers=signers,
            extends=Checkpoint.stated(*kept).size if kept else None,
        )

    def _read(self, path: str) -> bytes:
        if path not in self.data:
            raise Refusal(_altered(path, "This file is missing."))
        return self.data[path]

    def _lines(self, folder: str) -> Iterator[tuple[Place, bytes]]:
        for path in sorted(path for path in self.data if path.startswith(folder)):
            for number, line in enumerate(self.data[path].splitlines(), 1):
                yield Place(path, path, number), line

    def _sum_findings(self) -> Iterator[Finding]:
        lines = self._read(layout.SUMS).decode(errors="replace").splitlines()
        listed = {line[66:]: line[:64] for line in lines}
        for path in sorted({*listed, *self.hashes} - {layout.SUMS, layout.SEAL}):
            if path not in listed:
                yield _altered(path, "This file was not exported with the bundle.")
            elif path not in self.hashes:
                yield _altered(path, "This file is missing.")
            elif listed[path] != self.hashes[path]:
                yield _altered(path, f"This file does not have the hash that {layout.SUMS} gives.")

    def _seal_findings(self) -> Iterator[Finding]:
        try:
            sealed = self.key.open(self._read(layout.SEAL).decode(errors="replace"))
        except NoteError as error:
            yield _altered(layout.SEAL, f"The seal cannot be trusted: {error}.")
        else:
            if sealed != layout.seal_text(self.data[layout.SUMS]):
                yield _altered(layout.SUMS, "This is not the list that was signed.")

    def _read_leaves(self) -> dict[int, Leaf]:
        tree, leaves = Tree(), {}
        for place, line in self._lines(layout.LOG):
            tree.append(line)
            leaves[tree.size] = _parsed(Leaf, line, place)
        if (tree.size, tree.root) != (self.checkpoint.size, self.checkpoint.root):
            raise Refusal(_altered(layout.LOG, "The leaves do not give the checkpoint's root."))
        return leaves

    def _starts_with(self, earlier: Checkpoint) -> bool:
        tree = Tree()
        for _, line in self._lines(layout.LOG):
            if tree.size < earlier.size:
                tree.append(line)
        return tree.root == earlier.root

    def _read_records(self) -> Iterator[tuple[int, Mapping[str, Any]]]:
        for place, line in self._lines(layout.RECORDS):
            match = layout.RECORD_LINE.fullmatch(line)
            if not (
                match
                and (leaf := self.leaves.get(int(match[1])))
                and (leaf.subject, leaf.payload_sha256) == (match[2].decode(), sha256(match[3]))
                and place.subject.startswith(f"{layout.RECORDS}{leaf.kind}-")
            ):
                raise Refusal(_altered(place, "This record is not one that the log holds."))
            yield int(match[1]), _parsed(_Payload, match[3], place).record

    def _of_kind(self, kind: str) -> Iterator[Mapping[str, Any]]:
        return (record for seq, record in self.records.items() if self.leaves[seq].kind == kind)

    def _answers(self) -> Iterator[tuple[int, str | None]]:
        """Each answer's entry, and the passkey that is said to have signed it, if any."""
        for seq, record in self.records.items():
            if self.leaves[seq].kind == "gateanswer":
                how = record.get("confirmation")
                signed = isinstance(how, dict) and how.get("method") == "passkey"
                yield seq, str(record["confirmation"].get("passkey")) if signed else None

    def _signers(self) -> list[Signer]:
        """An answer whose passkey is not shown before it was not checked, and is not counted."""
        first = {self.leaves[seq].subject: seq for seq in reversed(self.records)}
        used = Counter(
            first[passkey]
            for seq, passkey in self._answers()
            if passkey in first
            and first[passkey] < seq
            and self.leaves[first[passkey]].kind == "passkey"
        )

        def owner_of(added: int) -> str:
            owner = str(self.records[added]["owner"])
            return f"human:{self.records[first[owner]].get('name')}" if owner in first else owner

        return [Signer(person=owner_of(at), added=at, answers=count) for at, count in used.items()]

    def _withholding_findings(self) -> Iterator[Finding]:
        reasons = {
            seq: reason
            for reason, runs in self.contents.withheld.items()
            for first, last in runs
            for seq in range(max(first, 1), min(last, len(self.leaves)) + 1)
        }
        redactions = (
            parse(_Redaction, record, Place("redaction"), BUNDLE_ALTERED)
            for record in self._of_kind("redaction")
        )
        redacted = {redaction.target: redaction.through_seq for redaction in redactions}
        shown = {self.leaves[seq].subject for seq in self.records}
        absent = sorted(self.leaves.keys() - self.records.keys())
        for seq in absent:
            leaf, reason = self.leaves[seq], reasons.get(seq)
            if reason is None:
                yield _altered(f"log/{seq}", "Its payload is left out, with no reason given.")
            elif reason == layout.REDACTED:
                if seq > redacted.get(leaf.subject, 0):
                    yield _altered(f"log/{seq}", "No redaction in the log names this entry.")
            elif leaf.subject in shown:
                # Or a claim could be shown without the entry that withdrew it.
                yield _altered(f"log/{seq}", f"A record is shown without its {leaf.action}.")
        for reason, count in Counter(reasons[seq] for seq in absent if seq in reasons).items():
            yield CONTENT_WITHHELD.on(
                "log", f"Entries whose content is withheld ({reason}): {count}."
            )

    def _file_findings(self) -> Iterator[Finding]:
        named = {
            f"{layout.FILES}{record[field]}"
            for kind, fields in self.contents.file_fields.items()
            for record in self._of_kind(kind)
            for field in fields
            if record.get(field)
        }
        held = {path for path in self.hashes if path.startswith(layout.FILES)}
        for path in sorted(named | held):
            if path not in named:
                yield _altered(path, "No record names this file.")
            elif path != layout.FILES + self.hashes.get(path, ""):
                yield _altered(path, "The file that a record names is missing or has changed.")


def _parsed(shape: type[T], data: bytes, where: Place | str) -> T:
    place = Place(where, where) if isinstance(where, str) else where
    return parse(shape, read_json(data, place, BUNDLE_ALTERED), place, BUNDLE_ALTERED)


def _altered(where: Place | str, message: str) -> Finding:
    return BUNDLE_ALTERED.on(where, message)
