from django.db import models

from ledger.models import Record, choices
from research.sources.registries import Result


class DoiLookup(Record):
    """What a registry said of a DOI, or why it said nothing. Only a change is recorded."""

    doi = models.CharField(max_length=300)
    result = models.CharField(max_length=20, choices=choices(Result))
    registration = models.JSONField(default=dict, blank=True)
    cause = models.TextField(blank=True)

    logged_fields = ("doi", "result", "registration", "cause")

    class Meta:
        indexes = [models.Index(fields=["project", "doi"], name="doi_lookup_doi")]
