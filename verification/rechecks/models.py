from django.db import models

from ledger.findings import Finding
from ledger.models import Record
from ledger.shapes import adapter

FINDINGS = adapter(list[Finding])


class Run(Record):
    """One re-check, with all that it found. It takes the place of the last of its kind."""

    kind = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    findings = models.JSONField(default=list)

    logged_fields = ("kind", "number", "findings")
    content_fields = ("findings",)

    class Meta:
        verbose_name = "re-check"
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "number"], name="run_recorded_once")
        ]

    @property
    def subject(self) -> str:
        return f"rechecks/{self.kind}/{self.number}"

    @property
    def found(self) -> list[Finding]:
        return list(FINDINGS.validate_python(self.findings or []))
