from asgiref.sync import async_to_sync
from django.http import HttpResponse
from rest_framework.request import Request

from ledger.api.endpoints import ProjectView


class McpView(ProjectView):
    """MCP over HTTP. Being a view of the API, it has the API's tokens, rate and size limits."""

    permission_classes = ()
    schema = None

    def post(self, request: Request) -> HttpResponse:
        # The SDK takes a second to import, which a server that no agent calls need not spend.
        from ledger.mcp.server import exchange, sdk_server

        _ = request.body  # Read here, off the event loop.
        return async_to_sync(exchange)(sdk_server(), self.caller, request._request)
