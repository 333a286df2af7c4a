"""Checking a password, which no one may guess at for long.

Failures are rows and not cache entries, so a restart of a process or of Redis forgives none.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth import authenticate
from django.utils import timezone

from ledger.actors.codes import PASSWORD_WRONG, TOO_MANY_ATTEMPTS
from ledger.actors.models import Account, Attempt
from ledger.canonical import sha256
from ledger.database import write_transaction
from ledger.findings import Code, Refusal

WINDOW = timedelta(minutes=15)
FEW, MANY = 10, 100


def account_for(*, username: str, password: str, address: str) -> Account:
    """Whose password this is. The low limit is for one address, so a stranger locks no one out."""
    limits = {
        f"sign-in {address} {username}": FEW,
        f"sign-in as {username}": MANY,
        f"sign-in from {address}": MANY,
    }
    with _forgiven_if_right(limits):
        account = authenticate(username=username, password=password)
        if not isinstance(account, Account):
            message = "That username and password do not match an account."
            raise Refusal(PASSWORD_WRONG.on("sign-in", message, fix="Try again."))
        return account


def confirm_password(account: Account, password: str, *, wrong: Code = PASSWORD_WRONG) -> None:
    """For someone who is signed in. Call it outside any transaction that a refusal rolls back."""
    with _forgiven_if_right({f"confirm {account.pk}": FEW}):
        if not account.check_password(password):
            raise Refusal(wrong.on(f"actors/human:{account.username}"))


def count_attempt(limits: Mapping[str, int]) -> list[Attempt]:
    """Count one attempt under each key, or refuse it if a key has had its limit."""
    keys = {sha256(key.encode()): limit for key, limit in limits.items()}
    # Stored before it is counted, so that of many attempts at once each sees those before it.
    with write_transaction():
        Attempt.objects.filter(at__lte=timezone.now() - WINDOW).delete()
        attempts = Attempt.objects.bulk_create(Attempt(key=key) for key in keys)
    if any(Attempt.objects.filter(key=key).count() > limit for key, limit in keys.items()):
        _forget(attempts)
        raise Refusal(TOO_MANY_ATTEMPTS.on("password"))
    return attempts


@contextmanager
def _forgiven_if_right(limits: Mapping[str, int]) -> Iterator[None]:
    attempts = count_attempt(limits)
    yield
    _forget(attempts)


def _forget(attempts: list[Attempt]) -> None:
    with write_transaction():
        Attempt.objects.filter(pk__in=[attempt.pk for attempt in attempts]).delete()
