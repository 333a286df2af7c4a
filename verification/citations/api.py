from functools import partial

from django.urls import path

from ledger.api.endpoints import ProjectView, endpoint
from ledger.api.paging import PageQuery
from ledger.gates.queries import Standing
from ledger.gates.replies import GateReply
from ledger.shapes import JsonObject, OneOrMany, Page, as_list
from research.sources.citing import citations, cited
from verification.citations.commands import propose_authorities, repair_citation
from verification.citations.queries import authorities, checked, worklist
from verification.citations.replies import authority_reply, citation_reply
from verification.citations.shapes import (
    AuthorityReply,
    CitationQuery,
    CitationReply,
    RepairOrder,
    WorklistQuery,
    WorkReply,
)


class CitationsView(ProjectView):
    @endpoint("list_citations")
    def get(self, query: CitationQuery) -> Page[CitationReply]:
        """Each source and each differing reference, with what the citation checks say of it."""
        rows = cited(self.project, **({"source__key": query.source} if query.source else {}))
        return self.page_of_list(
            citations(rows), query, lambda page: map(citation_reply, checked(self.project, page))
        )


class RepairsView(ProjectView):
    @endpoint("repair_citation")
    def post(self, body: RepairOrder) -> CitationReply:
        """Set the fields that the registry or an authority settles, in one citation."""
        return citation_reply(repair_citation(caller=self.caller, subject=body.subject))


class WorklistView(ProjectView):
    @endpoint("list_works_to_check")
    def get(self, query: WorklistQuery) -> Page[WorkReply]:
        """The works that a person's check would settle, the most cited first."""
        return self.page_of_list(worklist(self.project, books=query.books), query, list)


class AuthoritiesView(ProjectView):
    @endpoint("list_authorities")
    def get(self, query: PageQuery) -> Page[AuthorityReply]:
        """What people have checked against the works themselves."""
        in_force = list(authorities(self.project).by_key.values())
        return self.page_of_list(
            in_force, query, partial(map, partial(authority_reply, self.project))
        )

    @endpoint("propose_authorities", status=202)
    def post(self, body: OneOrMany[JsonObject]) -> list[GateReply]:
        """Open a gate for each {key, title, authors, year, doi, isbn, url, …}. A person decides."""
        proposals: list[JsonObject] = as_list(body)
        opened = propose_authorities(caller=self.caller, proposals=proposals)
        return [GateReply.of(Standing(gate)) for gate in opened]


urlpatterns = [
    path("citations/", CitationsView.as_view(), name="citations"),
    path("citations/repairs/", RepairsView.as_view(), name="citation-repairs"),
    path("citations/worklist/", WorklistView.as_view(), name="citation-worklist"),
    path("authorities/", AuthoritiesView.as_view(), name="authorities"),
]
