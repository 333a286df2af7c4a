from django.db import models

from ledger.models import Record


class Import(Record):
    """One folder as it came in. What its files say is only reported by whoever sent them."""

    format = models.CharField(max_length=20)
    name = models.SlugField(max_length=100, db_index=False)
    digest = models.CharField(max_length=64, help_text="Of every file's path and content.")
    lines = models.JSONField(default=list, help_text="The slugs of the lines that it wrote to.")
    made = models.JSONField(default=list, help_text="Its format's names for the records made.")
    findings = models.JSONField(default=list, help_text="What could be kept only as bytes.")

    logged_fields = ("format", "name", "digest", "lines", "made", "findings")
    content_fields = ("findings",)

    @property
    def subject(self) -> str:
        return f"imports/{self.pk}"


class ImportedFile(Record):
    """A file of an import, byte for byte, whether or not the format could read it."""

    origin = models.ForeignKey(Import, models.PROTECT, related_name="files")
    path = models.TextField()
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    executable = models.BooleanField(default=False)

    logged_fields = ("origin", "path", "sha256", "size", "executable")
    content_fields = ("path",)
    file_fields = ("sha256",)

    @property
    def subject(self) -> str:
        return f"imports/{self.origin_id}/files/{self.path}"
