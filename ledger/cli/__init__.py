"""The command line. A concept adds to it in its own `cli.py`, which imports no Django at the top:

    commands = Typer()
    admin = group(commands, "admin")

    @admin.command()
    def count_lines(as_json: JsonFlag = False) -> None:
        with own_data():
            from research.lines.models import Line

            count = Line.objects.count()
        answer({"lines": count}, [f"{count} lines"], as_json=as_json)

A command that raises Refusal exits 1, and one that raises Misuse exits 2.
"""

from ledger.cli.data import own_data, reached_data
from ledger.cli.groups import group
from ledger.cli.output import JsonFlag, Misuse, answer, finding_line, say, tell, text_lines

__all__ = [
    "JsonFlag",
    "Misuse",
    "answer",
    "finding_line",
    "group",
    "own_data",
    "reached_data",
    "say",
    "tell",
    "text_lines",
]
