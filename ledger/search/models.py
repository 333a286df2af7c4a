from django.db import models


class Stretch(models.Model):
    """A page or so of a record's text. Migrations index `terms` in each database's own way."""

    project = models.ForeignKey("projects.Project", models.PROTECT, related_name="+")
    record = models.UUIDField(db_index=True, help_text="The record whose words these are.")
    origin = models.UUIDField(
        null=True, db_index=True, help_text="Another record from whose content they were got."
    )
    kind = models.CharField(max_length=40)
    subject = models.TextField()
    url = models.TextField()
    line = models.CharField(max_length=100, blank=True)
    title = models.TextField(blank=True)
    custody = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    terms = models.TextField()

    def __str__(self) -> str:
        return self.subject
