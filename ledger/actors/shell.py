"""Members as the command line names them. Each function writes all of its parts, or none."""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from ledger.actors import commands, invitations
from ledger.actors.caller import Caller
from ledger.actors.models import Account, Actor, Role, TokenScope
from ledger.actors.queries import members, person_named
from ledger.actors.resetting import reset_url
from ledger.codes import NOT_FOUND, REQUEST_MALFORMED
from ledger.database import write_transaction
from ledger.findings import Place, Refusal
from ledger.models import find
from ledger.projects.commands import ensure_project, shell_caller
from ledger.projects.models import Project
from ledger.shapes import Name, Slug, parse


def add_person(
    *, project: str, name: str, password: str, role: str, email: str
) -> tuple[Actor, bool]:
    """The new member, and whether they had an account already."""
    name = parse(Name, name, Place("name"))
    _refuse_bad_email(email)
    with write_transaction():
        had_account = Account.objects.filter(username=name).exists()
        caller = shell_caller(ensure_project(slug=project))
        person = commands.add_person(
            caller=caller, name=name, password=password, role=Role(role), email=email
        )
        return person, had_account


def add_agent(
    *, project: str, name: str, operator: str, role: str, model_family: str, scope: str, days: int
) -> str:
    """The new agent's token."""
    with write_transaction():
        caller = _caller_in(project)
        agent = commands.add_agent(
            caller=caller,
            name=name,
            operator=person_named(caller.project, parse(Name, operator, Place("operator"))),
            role=Role(role),
            model_family=model_family,
        )
        return commands.issue_token(caller=caller, actor=agent, scope=TokenScope(scope), days=days)


def add_token(*, project: str, name: str, scope: str, days: int) -> str:
    caller = _caller_in(project)
    member = _member_named(caller.project, name)
    return commands.issue_token(caller=caller, actor=member, scope=TokenScope(scope), days=days)


def revoke_tokens(*, project: str, name: str) -> int:
    """How many tokens the member had."""
    with write_transaction():
        caller = _caller_in(project)
        tokens = list(_member_named(caller.project, name).tokens.filter(revoked_at=None))
        for token in tokens:
            commands.revoke_token(caller=caller, token=token)
        return len(tokens)


def invite(*, project: str, name: str, role: str) -> str:
    with write_transaction():
        caller = shell_caller(ensure_project(slug=project))
        return invitations.invite(caller=caller, name=name, role=Role(role))


def reset_link(*, name: str) -> str:
    name = parse(Name, name, Place("name")).removeprefix("human:")
    return reset_url(find(Account.objects.all(), name, username=name))


def _caller_in(slug: str) -> Caller:
    slug = parse(Slug, slug, Place("project"))
    return shell_caller(find(Project.objects.all(), slug, slug=slug))


def _member_named(project: Project, name: str) -> Actor:
    name = parse(Name, name, Place("name"))
    active = list(members(project).filter(active=True))
    match [m for m in active if str(m) == name] or [m for m in active if m.name == name]:
        case [member]:
            return member
        case []:
            raise Refusal(NOT_FOUND.on(name, f"{project.slug} has no active member {name}."))
    message = f"Both a person and an agent are called {name}."
    raise Refusal(REQUEST_MALFORMED.on(name, message, fix=f"Write human:{name} or agent:{name}."))


def _refuse_bad_email(email: str) -> None:
    try:
        if email:
            validate_email(email)
    except ValidationError as error:
        message, fix = "This is not an email address.", "Correct it, or leave --email out."
        raise Refusal(REQUEST_MALFORMED.on("email", message, fix=fix)) from error
