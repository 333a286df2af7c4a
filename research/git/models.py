from django.db import models

from ledger.models import Record


class Push(Record):
    """A git bundle of the project's code. The mirror is a cache that is rebuilt from these."""

    sha256 = models.CharField(max_length=64)
    head = models.CharField(max_length=64)

    logged_fields = ("sha256", "head")
    file_fields = ("sha256",)

    class Meta:
        verbose_name_plural = "pushes"

    @property
    def subject(self) -> str:
        return f"mirror/{self.head}"
