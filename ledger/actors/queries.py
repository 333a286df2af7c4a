from django.db.models import QuerySet

from ledger.actors.models import Account, Actor, ActorKind, Token
from ledger.canonical import sha256
from ledger.models import find
from ledger.projects.models import Project


def members(project: Project) -> QuerySet[Actor]:
    """The project's people and agents, former ones too."""
    actors = Actor.objects.filter(project=project).exclude(kind=ActorKind.PROCESS)
    return actors.select_related("operator").order_by("seq")


def person_named(project: Project, name: str) -> Actor:
    name = name.removeprefix("human:")
    return find(members(project), f"human:{name}", kind=ActorKind.HUMAN, name=name, active=True)


def memberships(account: Account) -> QuerySet[Actor]:
    return account.actors.filter(active=True).select_related("project").order_by("project__slug")


def token_for(secret: str) -> Token | None:
    """It may have expired, which its holder is told."""
    tokens = Token.objects.filter(revoked_at=None, actor__active=True)
    found = tokens.select_related("actor__project").filter(sha256=sha256(secret.encode()))
    return next(iter(found), None)
