from django.db import models
from django.urls import reverse

from ledger.models import Record
from research.documents.snapshot import DEFAULT_KIND
from research.lines.models import Line


class Document(Record):
    """Markdown that carries claims and citations. Its earlier revisions are its history rows."""

    line = models.ForeignKey(Line, models.PROTECT, related_name="documents", db_index=False)
    slug = models.CharField(max_length=100, blank=True)
    path = models.TextField(blank=True, help_text="A wiki's page has this in place of a slug.")
    revision = models.PositiveIntegerField(default=1)
    kind = models.CharField(max_length=300, default=DEFAULT_KIND)
    title = models.TextField()
    text = models.TextField()
    withdrawn = models.BooleanField(default=False)

    revisable = True
    logged_fields = ("line", "slug", "path", "revision", "kind", "title", "text", "withdrawn")
    content_fields = ("title", "text")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["line", "path", "slug"], name="document_name_unique")
        ]

    @property
    def subject(self) -> str:
        name = f"pages/{self.path}" if self.path else f"documents/{self.slug}"
        return f"{self.line.slug}/{name}"

    def get_absolute_url(self) -> str:
        route = "page" if self.path else "document"
        return reverse(route, args=[self.line.project.slug, self.line.slug, self.path or self.slug])
