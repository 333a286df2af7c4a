"""What a passkey signs, and whether it did. The server and a stranger with a bundle ask alike.

Records are given as the log holds them: the `record` of an entry's payload.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from ledger.canonical import digest
from ledger.findings import Finding
from ledger.passkeys.codes import ASSERTION_INVALID, ASSERTION_UNCHECKED
from ledger.passkeys.shapes import Confirmation

LoggedRecord = Mapping[str, Any]

PURPOSE = "claimledger/gate-answers/v1"
SIGNED_FIELDS = ("gate", "digest", "answer", "reason", "passed", "failed", "unread")


def statement(answer: LoggedRecord) -> str:
    """A digest of all that the person said to one gate, and of what they were shown."""
    return digest({name: answer[name] for name in SIGNED_FIELDS})


def challenge(*, project: str, author: str, nonce: str, statements: Sequence[str]) -> bytes:
    parties = {"purpose": PURPOSE, "project": project, "author": author}
    return bytes.fromhex(digest({**parties, "nonce": nonce, "statements": statements}))


def signature_fault(confirmation: Confirmation, passkey: LoggedRecord) -> str | None:
    """Why this is not the passkey's signature of these statements, or None if it is."""
    # Slow to import, and most runs meet no passkey.
    from webauthn import base64url_to_bytes, verify_authentication_response
    from webauthn.helpers.exceptions import WebAuthnException

    if passkey["revoked"]:
        return "The passkey had been revoked"
    if confirmation.credential_id != passkey["credential_id"]:
        return "Another passkey signed"
    try:
        verify_authentication_response(
            credential={
                "type": "public-key",
                "id": confirmation.credential_id,
                "rawId": confirmation.credential_id,
                "response": {
                    "clientDataJSON": confirmation.client_data,
                    "authenticatorData": confirmation.authenticator_data,
                    "signature": confirmation.signature,
                },
            },
            expected_challenge=challenge(
                project=passkey["project"],
                author=passkey["owner"],
                nonce=confirmation.nonce,
                statements=confirmation.statements,
            ),
            expected_rp_id=passkey["rp_id"],
            expected_origin=passkey["origin"],
            credential_public_key=base64url_to_bytes(passkey["public_key"]),
            # Synced passkeys keep no count. The nonce is what stops a replay.
            credential_current_sign_count=0,
            require_user_verification=True,
        )
    except (WebAuthnException, ValueError) as error:
        return str(error).partition(". See")[0]
    return None


def assertion_findings(entries: Iterable[tuple[str, str, LoggedRecord]]) -> Iterator[Finding]:
    """Check each answer that says a passkey signed it.

    `entries` are the action, subject and record of log entries, in log order. Those about anything
    but passkeys and gates' answers are passed over.
    """
    passkeys: dict[str, LoggedRecord] = {}
    seen: set[tuple[str, str]] = set()
    for action, record_id, record in entries:
        model, subject = action.partition(".")[0], f"gateanswer/{record_id}"
        if model == "passkey":
            passkeys[record_id] = record
        elif model == "gateanswer":
            try:
                if record["confirmation"]["method"] == "passkey":
                    yield from _answer_findings(subject, record, passkeys, seen)
            except (KeyError, TypeError, ValidationError):
                yield ASSERTION_INVALID.on(subject, "The answer or its passkey is malformed.")


def _answer_findings(
    subject: str,
    answer: LoggedRecord,
    passkeys: Mapping[str, LoggedRecord],
    seen: set[tuple[str, str]],
) -> Iterator[Finding]:
    confirmation = Confirmation.model_validate(answer["confirmation"])
    passkey, use = passkeys.get(confirmation.passkey), (confirmation.nonce, statement(answer))
    fault: str | None
    if statement(answer) not in confirmation.statements:
        fault = "The passkey signed some other answer"
    elif digest(answer["shown"]) != answer["digest"]:
        fault = "The passkey signed for other content than the answer says was shown"
    elif use in seen:
        fault = "This signature already confirmed an earlier answer"
    elif passkey is None:
        yield ASSERTION_UNCHECKED.on(subject)
        return
    elif (passkey["project"], passkey["owner"]) != (answer["project"], answer["author"]):
        fault = "The passkey is not that of the person who is said to have answered"
    else:
        fault = signature_fault(confirmation, passkey)
    seen.add(use)
    if fault:
        yield ASSERTION_INVALID.on(subject, f"{fault}.")
