from django.db import models

from ledger.models import Record


class Passkey(Record):
    """The public half of a person's passkey. With the log, anyone can check what it signs."""

    owner = models.ForeignKey("actors.Actor", models.PROTECT, related_name="passkeys")
    label = models.CharField(max_length=300, blank=True)
    credential_id = models.TextField(help_text="base64url.")
    public_key = models.TextField(help_text="A COSE key, in base64url.")
    rp_id = models.CharField(max_length=300, help_text="The host that it was made for.")
    origin = models.CharField(max_length=300, help_text="The only address at which it may sign.")
    revoked = models.BooleanField(default=False)

    revisable = True
    logged_fields = ("owner", "label", "credential_id", "public_key", "rp_id", "origin", "revoked")
    content_fields = ("label",)


class Nonce(models.Model):
    """Makes a challenge work once: it is deleted as it is used."""

    value = models.CharField(primary_key=True, max_length=64)
    actor = models.ForeignKey("actors.Actor", models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.value
