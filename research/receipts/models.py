from django.db import models
from django.urls import reverse

from ledger.models import Record
from research.lines.models import Line


class Receipt(Record):
    """A command and what came of it, as its author reported them. The server ran nothing."""

    line = models.ForeignKey(Line, models.PROTECT, related_name="receipts", db_index=False)
    name = models.CharField(max_length=100, help_text="Its id in the project.")
    command = models.TextField(help_text="As a POSIX shell would read it.")
    output_sha256 = models.CharField(max_length=64)
    output_bytes = models.PositiveBigIntegerField()
    omitted_bytes = models.PositiveBigIntegerField(default=0)
    exit_status = models.BigIntegerField()
    commit = models.CharField(max_length=64, blank=True)
    dirty = models.BooleanField(null=True, help_text="Null where that is not known.")
    directory = models.CharField(max_length=300, blank=True)
    ran_at = models.DateTimeField()
    milliseconds = models.PositiveBigIntegerField(null=True, blank=True)
    runner = models.CharField(max_length=300, blank=True, help_text="Such as orx:1234.")
    experiment = models.CharField(max_length=100, blank=True)
    rerun_of = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="reruns"
    )

    logged_fields = (
        "line",
        "name",
        "command",
        "output_sha256",
        "output_bytes",
        "omitted_bytes",
        "exit_status",
        "commit",
        "dirty",
        "directory",
        "ran_at",
        "milliseconds",
        "runner",
        "experiment",
        "rerun_of",
    )
    content_fields = ("command", "directory")
    file_fields = ("output_sha256",)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="receipt_id_unique")
        ]
        indexes = [models.Index(fields=["line", "seq"], name="receipt_order")]

    @property
    def subject(self) -> str:
        return f"receipts/{self.name}"

    def get_absolute_url(self) -> str:
        return reverse("receipt", kwargs={"project": self.line.project.slug, "receipt": self.name})
