import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from ledger.cli import Misuse, group, say
from ledger.client.codes import FILE_UNUSABLE

commands = Typer()
study = group(commands, "study")


@study.command("example")
def write_example(folder: Annotated[Path, Argument(help="A new folder.")]) -> None:
    """Write a synthetic study, with one record of each kind, to begin from. It needs no server."""
    try:
        shutil.copytree(Path(__file__).parent / "study", folder, copy_function=shutil.copyfile)
    except OSError as error:
        message = f"The folder cannot be made: {error.strerror}."
        raise Misuse(FILE_UNUSABLE.on(str(folder), message)) from error
    for path in sorted(folder.rglob("*.yaml")):
        say(str(path))
