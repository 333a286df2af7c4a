from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ledger.cli import JsonFlag, Misuse, answer, finding_line
from ledger.client import text_input
from research.bundles.codes import BUNDLE_MISSING

if TYPE_CHECKING:
    from research.bundles.shapes import BundleReport
    from research.formats.archive import Entry

MAX_BUNDLE_BYTES = 64 * 2**30

commands = Typer()


@commands.command()
def verify_bundle(
    path: Annotated[Path, Argument(exists=True, help="The bundle's folder, or a ZIP of it.")],
    checkpoint: Annotated[
        Path | None,
        Option(metavar="FILE", help="One kept earlier, to prove that nothing was rewritten."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a bundle's records, files, log and signed answers, with no server or network."""
    from research.bundles import verifying

    kept = None
    if checkpoint:
        # As a shell, an editor or an email may have left it.
        note = "\n".join(text_input(checkpoint).strip().splitlines()) + "\n"
        kept = verifying.Kept(note, str(checkpoint))
    report = verifying.verify_bundle(_files(path), kept)
    if any(finding.code == BUNDLE_MISSING.name for finding in report.findings):
        raise Misuse(BUNDLE_MISSING.on(str(path), f"{path} is not a bundle."))
    answer(report, _in_words(report), as_json=as_json)
    if not report.ok:
        raise Exit(1)


def _files(path: Path) -> Iterator["Entry"]:
    from zipfile import is_zipfile

    from research.formats.archive import pack_folder, unzipped

    if path.is_dir():
        yield from pack_folder(path)
    elif is_zipfile(path):
        with path.open("rb") as file:
            yield from unzipped(file, most_bytes=MAX_BUNDLE_BYTES)


def _in_words(report: "BundleReport") -> Iterator[str]:
    yield from map(finding_line, [*report.findings, *report.unchecked])
    if (held := report.verified) is None:
        yield "The bundle does not verify."
        return
    yield f"The bundle of {held.project}{f'/{held.line}' if held.line else ''} verifies."
    yield f"  Log      {held.entries} entries, root {held.root}"
    yield f"  Key      {held.key}"
    yield f"  Content  {held.payloads} payloads and {held.files} files, as the log has them"
    yield f"  Answers  {held.answers_signed} signed with a passkey"
    for signer in held.signers:
        yield f"  Signed   {signer.answers} by {signer.person}, whose key is entry {signer.added}"
    if held.extends is not None:
        yield f"  History  the first {held.extends} entries are those of your checkpoint"
