from django.db import models

from ledger.models import Record


class Embargo(Record):
    """Keeps records from going out, until a person lifts it."""

    reason = models.TextField()
    lifted = models.BooleanField(default=False)

    revisable = True
    logged_fields = ("reason", "lifted")
    content_fields = ("reason",)

    @property
    def subject(self) -> str:
        return f"embargoes/{self.pk}"

    def records_held(self) -> list["Hold"]:
        """Without the gates and answers that were held along with them."""
        own = (h for h in self.holds.all() if not h.about.startswith(("gate/", "gateanswer/")))
        return sorted(own, key=lambda hold: hold.seq)


class Hold(Record):
    """One record under one embargo. A record goes out once every embargo on it is lifted."""

    embargo = models.ForeignKey(Embargo, models.PROTECT, related_name="holds")
    target = models.UUIDField(db_index=True)
    about = models.CharField(max_length=500, help_text="The subject of the record.")

    logged_fields = ("embargo", "target", "about")
