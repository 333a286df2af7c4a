from django.urls import path
from rest_framework.utils.urls import replace_query_param

from ledger.api.endpoints import ProjectView, endpoint
from ledger.search.queries import search
from ledger.search.shapes import SearchQuery, SearchReply


class SearchView(ProjectView):
    @endpoint("search")
    def get(self, query: SearchQuery) -> SearchReply:
        """Find words in the project's claims, documents, sources and other records."""
        found, here = search(self.project, query), self.request.build_absolute_uri()
        following = replace_query_param(here, "cursor", found.cursor) if found.cursor else None
        return SearchReply.read(found, next=following)


urlpatterns = [path("search/", SearchView.as_view(), name="search")]
