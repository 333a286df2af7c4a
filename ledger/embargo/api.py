"""No route lifts an embargo. Open a `lift-embargo` gate on its subject."""

from typing import Self
from uuid import UUID

from django.db.models import QuerySet
from django.urls import path

from ledger.actors.caller import Caller
from ledger.api.endpoints import ProjectView, endpoint
from ledger.api.paging import PageQuery
from ledger.embargo.models import Embargo
from ledger.embargo.queries import embargoes, sees_embargoed
from ledger.models import find
from ledger.shapes import ActorName, Page, Reply


class EmbargoReply(Reply):
    subject: str
    reason: str
    lifted: bool
    author: ActorName
    records: list[str]

    @classmethod
    def of(cls, embargo: Embargo) -> Self:
        return cls.read(embargo, records=[hold.about for hold in embargo.records_held()])


def _seen_by(caller: Caller) -> QuerySet[Embargo]:
    rows = embargoes(caller.project)
    return rows if sees_embargoed(caller) else rows.none()


class EmbargoesView(ProjectView):
    @endpoint("list_embargoes")
    def get(self, query: PageQuery) -> Page[EmbargoReply]:
        """The project's embargoes, each with the records that it holds. A reader sees none."""
        return self.page(_seen_by(self.caller), query, lambda page: map(EmbargoReply.of, page))


class EmbargoView(ProjectView):
    @endpoint("read_embargo")
    def get(self, embargo: UUID) -> EmbargoReply:
        """One embargo. A person lifts it, at a `lift-embargo` gate on its subject."""
        return EmbargoReply.of(find(_seen_by(self.caller), str(embargo), pk=embargo))


urlpatterns = [
    path("embargoes/", EmbargoesView.as_view(), name="embargoes"),
    path("embargoes/<uuid:embargo>/", EmbargoView.as_view(), name="embargo"),
]
