from typing import Any

from django.dispatch import receiver

from ledger.actors.caller import Caller
from ledger.log.writing import writing
from ledger.redactions.commands import records_redacted
from ledger.redactions.queries import Through
from research.claims.models import Claim


@receiver(records_redacted, sender=Claim)
def claims_redacted(caller: Caller, through: Through, **signal: Any) -> None:
    """A claim whose present revision says nothing is withdrawn, even from a sealed line."""
    emptied = [
        claim
        for claim in Claim.objects.filter(pk__in=through, withdrawn=False)
        if claim.history.filter(revision=claim.revision, last_seq__lte=through[claim.pk]).exists()
    ]
    for claim in emptied:
        claim.withdrawn, claim.withdrawal_reason = True, "It was redacted."
    with writing(caller) as log:
        log.revise_all(emptied, verb="withdrawn")
