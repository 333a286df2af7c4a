from typing import Annotated

from typer import Argument, Option, Typer

from ledger.cli import group, own_data, say

commands = Typer()
admin = group(commands, "admin")


@admin.command("add-webhook")
def add(
    url: Annotated[str, Argument(help="Where notices are posted.")],
    project: Annotated[str, Option(help="The project's slug.")],
) -> None:
    """Post a project's notices to URL, and print the secret that signs them."""
    with own_data():
        from ledger.models import find
        from ledger.notices.commands import add_webhook
        from ledger.projects.commands import shell_caller
        from ledger.projects.models import Project

        caller = shell_caller(find(Project.objects.all(), project, slug=project))
        say(add_webhook(caller=caller, url=url).secret)
