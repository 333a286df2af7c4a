import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import cast
from uuid import uuid4

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from ledger.actors.models import Token

logger = logging.getLogger("ledger.requests")

View = Callable[[HttpRequest], HttpResponseBase]

# If users' text ever reached a page as markup, the browser would still neither run nor send it.
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)


def content_policy(get_response: View) -> View:
    """A download keeps the policy that it sets for itself."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


def request_log(get_response: View) -> View:
    """One line a request. It holds no header, query or body, since any could hold a secret."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = get_response(request)
        passed_health_check = request.path == "/healthz" and response.status_code == 200
        if logger.isEnabledFor(logging.INFO) and not passed_health_check:
            response["X-Request-Id"] = request_id = uuid4().hex
            said = {"method": request.method, "path": request.path, "status": response.status_code}
            fields = said | {
                "ms": round((time.monotonic() - started) * 1000),
                "address": request.META.get("REMOTE_ADDR"),
                "actor": _actor(request),
                "request_id": request_id,
            }
            logger.info("%(method)s %(path)r %(status)s", said, extra={"fields": fields})
        return response

    return respond


def in_one_thread(get_response: View) -> View:
    """Being last and synchronous, it makes Django's middleware above it run synchronously too.

    Otherwise each of those goes from the event loop to the request's thread and back, twice.
    """
    return lambda request: get_response(request)


def _actor(request: HttpRequest) -> str | None:
    if isinstance(token := getattr(request, "auth", None), Token):
        return str(token.actor)
    # Only if a view has already asked, since the database may be what failed.
    account = getattr(request, "_cached_user", None)
    return f"human:{account.username}" if account and account.is_authenticated else None


def piecewise_streams(get_response: View) -> View:
    """Under ASGI, Django reads a file whole before it sends any, unless it comes asynchronously."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if (
            isinstance(request, ASGIRequest)
            and isinstance(response, StreamingHttpResponse)
            and not response.is_async
        ):
            pieces = cast("Iterator[bytes]", response.streaming_content)
            response.streaming_content = _asynchronously(pieces)
        return response

    return respond


async def _asynchronously(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    following = sync_to_async(lambda: next(pieces, None))
    while (piece := await following()) is not None:
        yield piece
