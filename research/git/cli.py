from typer import Typer

from ledger.cli import JsonFlag, answer
from ledger.client import connect
from research.git.checkout import sent

commands = Typer()


@commands.command()
def push(as_json: JsonFlag = False) -> None:
    """Send the project's mirror the commits that HEAD reaches and that it does not have."""
    with connect() as api:
        head = sent(api)
    answer({"head": head}, [f"The mirror has {head[:12]}."], as_json=as_json)
