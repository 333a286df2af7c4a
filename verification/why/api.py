from django.urls import path

from ledger.api.endpoints import ProjectView, endpoint
from research.claims.queries import claim_named
from verification.why.queries import claim_called
from verification.why.shapes import Why, WhyQuery
from verification.why.walking import why


class ClaimWhyView(ProjectView):
    @endpoint("explain_claim")
    def get(self, line: str, claim: str) -> Why:
        """All that a claim rests on, with what was found and disputed at each level."""
        return why(claim_named(self.project, line, claim))


class WhyView(ProjectView):
    @endpoint("explain_named_claim")
    def get(self, query: WhyQuery) -> Why:
        """The same, for a claim named by its page, an alias, or its id alone."""
        return why(claim_called(self.project, query))


urlpatterns = [
    path("lines/<slug:line>/claims/<name:claim>/why/", ClaimWhyView.as_view(), name="claim-why"),
    path("why/", WhyView.as_view(), name="why"),
]
