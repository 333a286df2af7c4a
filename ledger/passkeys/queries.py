from django.conf import settings
from django.db.models import QuerySet

from ledger.actors.models import Actor
from ledger.passkeys.models import Passkey


def usable_passkeys(person: Actor) -> QuerySet[Passkey]:
    """Those that can sign now. One that was made at an earlier address of the ledger cannot."""
    return person.passkeys.filter(revoked=False, origin=settings.PUBLIC_URL).order_by("seq")
