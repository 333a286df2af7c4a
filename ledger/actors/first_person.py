"""A new ledger has no one who can sign in. Whoever started the server gets a link to be first."""

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.signing import Signer
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from ledger.actors.codes import MEMBER_EXISTS
from ledger.actors.commands import add_person
from ledger.actors.models import Account
from ledger.codes import NOT_FOUND
from ledger.database import write_transaction
from ledger.findings import Refusal
from ledger.log.writing import lock_project
from ledger.projects.commands import ensure_project, shell_caller
from ledger.projects.models import Project
from ledger.shapes import REQUEST


def first_person_url() -> str | None:
    """The link that makes the first person, or None once someone can sign in."""
    if _someone_can_sign_in():
        return None
    return f"{settings.PUBLIC_URL}{reverse('first-person', args=[_key()])}"


def require_live_link(key: str) -> None:
    if not constant_time_compare(key, _key()) or _someone_can_sign_in():
        message = "This link has been used, or is not the one that the server printed."
        fix = "Sign in, or ask a maintainer to add you."
        raise Refusal(NOT_FOUND.on(REQUEST, message, fix=fix))


def make_first_person(*, key: str, name: str, password: str, project: str = "") -> Account:
    """A maintainer of every project. If there is none yet, `project` is founded."""
    with write_transaction():
        projects = list(Project.objects.order_by("slug")) or [ensure_project(slug=project)]
        # Locked first, so that two uses of the link at once cannot both find it live.
        for each in projects:
            lock_project(each)
        require_live_link(key)
        # An account that cannot sign in may have records to its name, which are not this person's.
        if Account.objects.filter(username__iexact=name).exists():
            message = f"The name {name} is taken."
            raise Refusal(MEMBER_EXISTS.on("name", message, fix="Choose another name."))
        for each in projects:
            add_person(caller=shell_caller(each), name=name, password=password)
        return Account.objects.get(username=name)


def _key() -> str:
    return Signer(salt="first-person").signature("link")


def _someone_can_sign_in() -> bool:
    usable = Account.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return usable.exclude(password="").exists()
