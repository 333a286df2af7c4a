from django.db import models

from ledger.models import Logged


class Project(Logged):
    """A team's ledger: its members, its policy and one log."""

    slug = models.SlugField(max_length=100, unique=True)
    policy = models.JSONField(default=dict, blank=True)

    revisable = True
    project_field = "id"
    logged_fields = ("slug", "policy")

    @property
    def subject(self) -> str:
        return f"projects/{self.slug}"
