"""How `claimledger --help` arranges the commands: what most people need comes first."""

from typer.core import TyperCommand, TyperGroup

PANELS = {
    "With no server": "check verify-bundle codes",
    "From a question to a clean build": "status line source claim document ladder verdict read "
    "gates build review search why attention import export mcp",
    "Experiments": "run rerun receipt experiment artifact predict prediction decision push train",
    "Literature": "citation manifest attestation contradiction change synthesis",
    "Studies and knowledge pages": "study observation page resolve backlinks situations",
    "The server": "serve admin log",
}


def arrange(program: TyperGroup) -> None:
    for panel, names in PANELS.items():
        for name in names.split():
            if name not in program.commands:
                continue
            command = program.commands[name] = program.commands.pop(name)
            assert isinstance(command, TyperCommand | TyperGroup)
            command.rich_help_panel = panel
