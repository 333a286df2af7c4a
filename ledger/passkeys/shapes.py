from typing import Annotated, Literal

from pydantic import StringConstraints

from ledger.shapes import Input

Base64Url = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$", max_length=20_000)]


class Registration(Input):
    """What a browser hands back when it has made a passkey."""

    nonce: Base64Url
    credential_id: Base64Url
    client_data: Base64Url
    attestation: Base64Url


class Assertion(Input):
    """What a browser hands back when a passkey has signed."""

    nonce: Base64Url
    credential_id: Base64Url
    client_data: Base64Url
    authenticator_data: Base64Url
    signature: Base64Url


class Confirmation(Assertion):
    """What the log keeps of an assertion: with the passkey's record, enough to check it again."""

    method: Literal["passkey"] = "passkey"
    passkey: str
    statements: list[str]
    """A digest of each answer that this one signature covers."""
