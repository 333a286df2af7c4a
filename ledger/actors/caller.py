from dataclasses import dataclass
from enum import StrEnum

from ledger.actors.models import Actor, ActorKind, Token
from ledger.projects.models import Project


class Via(StrEnum):
    BROWSER = "browser"
    TOKEN = "token"
    IMPORT = "import"
    PROCESS = "process"


@dataclass(frozen=True)
class Caller:
    """Who is acting, and how they reached the ledger. Every command takes one."""

    actor: Actor
    via: Via
    token: Token | None = None

    @property
    def project(self) -> Project:
        return self.actor.project

    @property
    def in_person(self) -> bool:
        return self.via is Via.BROWSER and self.actor.kind == ActorKind.HUMAN
