import sys
from typing import Annotated, Literal

from typer import Argument, Option, Typer, prompt

from ledger.actors.shapes import MOST_TOKEN_DAYS, TOKEN_DAYS
from ledger.cli import Misuse, group, own_data, say, tell
from ledger.cli.codes import COMMAND_MISUSED

commands = Typer()
admin = group(commands, "admin")

ProjectOption = Annotated[str, Option("--project", help="The project's slug.")]
MemberArgument = Annotated[str, Argument(help="A member: NAME, human:NAME or agent:NAME.")]
RoleOption = Annotated[
    Literal["reader", "contributor", "maintainer"], Option(help="Only a maintainer answers gates.")
]
ScopeOption = Annotated[
    Literal["read", "judge", "write"],
    Option(help="What the token may do. `judge` reads, and records verdicts and reviews."),
]
DaysOption = Annotated[
    int, Option(min=0, max=MOST_TOKEN_DAYS, help="Until the token expires. With 0, it never does.")
]


@admin.command()
def add_person(
    name: Annotated[str, Argument(help="The name that they sign in with.")],
    project: ProjectOption,
    password_stdin: Annotated[
        bool, Option("--password-stdin", help="Read the password from standard input.")
    ] = False,
    role: RoleOption = "maintainer",
    email: Annotated[str, Option(help="Their email address.")] = "",
) -> None:
    """Add a person to a project, and make the project if it is new."""
    password = _piped_password() if password_stdin else _typed_password()
    with own_data():
        from ledger.actors import shell

        person, had_account = shell.add_person(
            project=project, name=name, password=password, role=role, email=email
        )
    say(f"{person} is a {role} of {project}.")
    if had_account:
        tell(f"{name} already had an account; its password and email are unchanged.")


@admin.command()
def add_agent(
    name: Annotated[str, Argument(help="The agent's name.")],
    project: ProjectOption,
    operator: Annotated[str, Option(help="The person who answers for it.")],
    role: Annotated[
        Literal["reader", "contributor"], Option(help="A reader cannot write.")
    ] = "contributor",
    model_family: Annotated[str, Option(help="The family of model that it runs on.")] = "",
    scope: ScopeOption = "write",
    days: DaysOption = TOKEN_DAYS,
) -> None:
    """Add an agent to a project, and print its token."""
    with own_data():
        from ledger.actors import shell

        token = shell.add_agent(
            project=project,
            name=name,
            operator=operator,
            role=role,
            model_family=model_family,
            scope=scope,
            days=days,
        )
    say(token)


@admin.command()
def add_token(
    name: MemberArgument,
    project: ProjectOption,
    scope: ScopeOption = "write",
    days: DaysOption = TOKEN_DAYS,
) -> None:
    """Print a new token for a person or an agent. No token can answer a gate."""
    with own_data():
        from ledger.actors import shell

        token = shell.add_token(project=project, name=name, scope=scope, days=days)
    say(token)


@admin.command()
def revoke_tokens(name: MemberArgument, project: ProjectOption) -> None:
    """Revoke every token of a person or an agent."""
    with own_data():
        from ledger.actors import shell

        count = shell.revoke_tokens(project=project, name=name)
    say(f"Tokens revoked: {count}.")


@admin.command()
def invite(
    name: Annotated[str, Argument(help="The name that they will sign in with.")],
    project: ProjectOption,
    role: RoleOption = "maintainer",
) -> None:
    """Print a link with which a person joins a project, and make the project if it is new."""
    with own_data():
        from ledger.actors import shell

        link = shell.invite(project=project, name=name, role=role)
    say(link)


@admin.command()
def reset_password(name: Annotated[str, Argument(help="The name that they sign in with.")]) -> None:
    """Print a link with which a person chooses a new password. It works once, for a day."""
    with own_data():
        from ledger.actors import shell

        link = shell.reset_link(name=name)
    say(link)


def _piped_password() -> str:
    try:
        return sys.stdin.buffer.readline().decode().rstrip("\r\n")
    except UnicodeDecodeError as error:
        message, fix = "The password is not UTF-8 text.", "Send it as UTF-8."
        raise Misuse(COMMAND_MISUSED.on("password", message, fix=fix)) from error


def _typed_password() -> str:
    if not sys.stdin.isatty():
        message, fix = "There is no terminal to ask on.", "Pipe it in, with --password-stdin."
        raise Misuse(COMMAND_MISUSED.on("password", message, fix=fix))
    password: str = prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return password
