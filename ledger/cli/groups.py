"""Groups of commands, to which several concepts may add."""

from typer import Typer
from typer.core import TyperGroup


def group(commands: Typer, name: str, summary: str = "") -> Typer:
    """This concept's share of the group called `name`. One of the concepts gives its summary."""
    share = Typer(help=summary)
    commands.add_typer(share, name=name)
    return share


def merge(whole: TyperGroup, share: TyperGroup) -> None:
    whole.help = whole.help or share.help
    for name, command in share.commands.items():
        held = whole.commands.setdefault(name, command)
        if held is command:
            continue
        if not (isinstance(held, TyperGroup) and isinstance(command, TyperGroup)):
            raise ValueError(f"The command {name} is declared twice.")
        merge(held, command)
