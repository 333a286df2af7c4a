"""The registries as the server asks them: all workers share one turn and one cache."""

import time
from datetime import timedelta

from django.utils import timezone

from ledger.database import write_transaction
from ledger.shapes import adapter
from research.sources.models import CachedLookup, RegistryTurn
from research.sources.registries import Agency, Lookup, Registries
from research.sources.registries.client import PATIENCE, SECONDS

CACHED_FOR = timedelta(days=30)
# A worker that dies in its turn holds the others up no longer than this.
TURN = timedelta(seconds=2 * SECONDS)
POLL_SECONDS = 0.05


class SharedRegistries(Registries):
    """Never use it inside `writing`: a look-up waits on the network."""

    def recall(self, doi: str) -> Lookup | None:
        kept = CachedLookup.objects.filter(doi=doi, at__gt=timezone.now() - CACHED_FOR).first()
        return adapter(Lookup).validate_python(kept.lookup) if kept else None

    def remember(self, doi: str, lookup: Lookup) -> None:
        kept = {"lookup": adapter(Lookup).dump_python(lookup, mode="json"), "at": timezone.now()}
        with write_transaction():
            CachedLookup.objects.update_or_create(doi=doi, defaults=kept)

    def take_turn(self, agency: Agency) -> float:
        give_up = timezone.now() + TURN
        while (now := timezone.now()) < give_up:
            # Of two workers that find it free, the conditional UPDATE lets one through.
            with write_transaction():
                turn, _ = RegistryTurn.objects.get_or_create(
                    agency=agency, defaults={"free_at": now}
                )
                free = RegistryTurn.objects.filter(agency=agency, free_at__lte=now)
                if free.update(free_at=now + TURN, taken=True):
                    return 0
            wait = (turn.free_at - now).total_seconds()
            if wait > PATIENCE and not turn.taken:
                return wait
            time.sleep(POLL_SECONDS if turn.taken else max(wait, 0))
        return PATIENCE

    def end_turn(self, agency: Agency, pause: float) -> None:
        free_at = timezone.now() + timedelta(seconds=pause)
        with write_transaction():
            RegistryTurn.objects.filter(agency=agency).update(free_at=free_at, taken=False)
