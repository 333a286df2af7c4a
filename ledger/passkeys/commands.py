"""The two WebAuthn ceremonies. Each begins with options for the browser and ends with a reply."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from ledger.actors.caller import Caller
from ledger.actors.commands import role_over
from ledger.actors.models import Role
from ledger.actors.passwords import confirm_password
from ledger.codes import PEOPLE_ONLY
from ledger.database import write_transaction
from ledger.findings import Refusal
from ledger.log.writing import administering
from ledger.passkeys.codes import CHALLENGE_SPENT, PASSKEY_REFUSED
from ledger.passkeys.models import Nonce, Passkey
from ledger.passkeys.queries import usable_passkeys
from ledger.passkeys.rules import challenge, signature_fault
from ledger.passkeys.shapes import Assertion, Confirmation, Registration

LIFETIME = timedelta(minutes=5)
# COSE's numbers for EdDSA, ES256 and RS256.
ALGORITHMS = (-8, -7, -257)


def begin_registration(*, caller: Caller, password: str) -> dict[str, Any]:
    """A signed-in browser is not enough, or whoever found one could make a key for gates."""
    person = caller.actor
    if not (caller.in_person and person.account):
        raise Refusal(PEOPLE_ONLY.on(person.subject))
    confirm_password(person.account, password)
    nonce, name = _new_nonce(caller, "make"), f"{person.name} in {caller.project.slug}"
    options = {
        "challenge": urlsafe_base64_encode(nonce.encode()),
        "rp": {"id": _rp_id(), "name": "claimledger"},
        "user": {"id": urlsafe_base64_encode(person.pk.bytes), "name": name, "displayName": name},
        "pubKeyCredParams": [{"type": "public-key", "alg": each} for each in ALGORITHMS],
        "authenticatorSelection": {"residentKey": "discouraged", "userVerification": "required"},
        "excludeCredentials": _descriptors(caller),
    }
    return {"nonce": nonce, "create": options}


def add_passkey(*, caller: Caller, registration: Registration, label: str = "") -> Passkey:
    from webauthn import verify_registration_response
    from webauthn.helpers.exceptions import WebAuthnException

    _spend(caller, registration.nonce, "make")
    try:
        made = verify_registration_response(
            credential={
                "type": "public-key",
                "id": registration.credential_id,
                "rawId": registration.credential_id,
                "response": {
                    "clientDataJSON": registration.client_data,
                    "attestationObject": registration.attestation,
                },
            },
            expected_challenge=registration.nonce.encode(),
            expected_rp_id=_rp_id(),
            expected_origin=settings.PUBLIC_URL,
            require_user_verification=True,
        )
    except (WebAuthnException, ValueError) as error:
        raise _refusal(caller, str(error).partition(". See")[0]) from error
    passkey = Passkey(
        owner=caller.actor,
        label=label,
        credential_id=urlsafe_base64_encode(made.credential_id),
        public_key=urlsafe_base64_encode(made.credential_public_key),
        rp_id=_rp_id(),
        origin=settings.PUBLIC_URL,
    )
    with administering(caller, needs=Role.READER) as log:
        if caller.actor.passkeys.filter(credential_id=passkey.credential_id).exists():
            raise _refusal(caller, "This passkey has been added before")
        return log.add(passkey)


def revoke_passkey(*, caller: Caller, passkey: Passkey) -> None:
    """What it has signed still stands."""
    with administering(caller, needs=role_over(caller, passkey.owner)) as log:
        passkey.refresh_from_db()
        if not passkey.revoked:
            passkey.revoked = True
            log.revise(passkey, verb="revoked")


def begin_assertion(*, caller: Caller, statements: Sequence[str]) -> dict[str, Any]:
    nonce, project, author = _new_nonce(caller, "sign"), caller.project.pk, caller.actor.pk
    signed = challenge(project=str(project), author=str(author), nonce=nonce, statements=statements)
    options = {
        "challenge": urlsafe_base64_encode(signed),
        "rpId": _rp_id(),
        "allowCredentials": _descriptors(caller),
        "userVerification": "required",
    }
    return {"nonce": nonce, "get": options}


def spend_challenge(*, caller: Caller, assertion: Assertion) -> None:
    """Call it before the write's transaction, so that a refusal does not give the nonce back."""
    _spend(caller, assertion.nonce, "sign")


def confirmation_of(
    *, caller: Caller, assertion: Assertion, statements: Sequence[str]
) -> Confirmation:
    passkey = usable_passkeys(caller.actor).filter(credential_id=assertion.credential_id).first()
    if passkey is None:
        raise _refusal(caller, "This passkey is not one of yours in this project")
    confirmation = Confirmation(
        **assertion.model_dump(), passkey=str(passkey.pk), statements=list(statements)
    )
    if fault := signature_fault(confirmation, passkey.logged()):
        raise _refusal(caller, fault)
    return confirmation


def _new_nonce(caller: Caller, use: str) -> str:
    now, value = timezone.now(), f"{use}-{secrets.token_urlsafe(32)}"
    with write_transaction():
        Nonce.objects.filter(expires_at__lte=now).delete()
        Nonce.objects.create(value=value, actor=caller.actor, expires_at=now + LIFETIME)
    return value


def _spend(caller: Caller, nonce: str, use: str) -> None:
    # A nonce to sign with is given without a password, so it must not serve to make a passkey.
    live = Nonce.objects.filter(
        actor=caller.actor, value__startswith=use, expires_at__gt=timezone.now()
    )
    with write_transaction():
        deleted, _ = live.filter(value=nonce).delete()
    if not deleted:
        raise Refusal(CHALLENGE_SPENT.on(caller.actor.subject))


def _descriptors(caller: Caller) -> list[dict[str, str]]:
    return [{"type": "public-key", "id": p.credential_id} for p in usable_passkeys(caller.actor)]


def _rp_id() -> str:
    return str(urlsplit(settings.PUBLIC_URL).hostname)


def _refusal(caller: Caller, reason: str) -> Refusal:
    return Refusal(PASSKEY_REFUSED.on(caller.actor.subject, f"{reason}."))
