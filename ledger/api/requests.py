"""Reading what a request carries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from ledger.api.problems import too_large
from ledger.codes import MEDIA_TYPE_UNSUPPORTED, REQUEST_MALFORMED
from ledger.findings import Refusal
from ledger.shapes import REQUEST, read_json

MULTIPART = "multipart/form-data"


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


class AlwaysJSON(DefaultContentNegotiation):
    """Each route has one kind of reply, so no Accept header is a reason to refuse."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def read_body(request: HttpRequest, *, takes_file: bool) -> tuple[Any, Upload | None]:
    if takes_file and request.content_type == MULTIPART:
        return request.POST.dict(), read_upload(request)
    if request.content_type == MULTIPART or (
        request.body and "json" not in str(request.content_type)
    ):
        message = f"This route takes application/json, not {request.content_type or 'no type'}."
        raise Refusal(MEDIA_TYPE_UNSUPPORTED.on(REQUEST, message))
    return read_json(request.body) if request.body else {}, None


def read_upload(request: HttpRequest) -> Upload | None:
    files = request.FILES.getlist("file")
    if len(files) > 1 or request.FILES.keys() - {"file"}:
        raise Refusal(REQUEST_MALFORMED.on(REQUEST, "Send one file, in the field called `file`."))
    if not files:
        return None
    if (files[0].size or 0) > settings.MAX_FILE_BYTES:
        raise too_large("file", settings.MAX_FILE_BYTES)
    return Upload(files[0].name or "", files[0].read())


def if_match(request: HttpRequest) -> int | None:
    """The revision that an edit is based on. A record's ETag is its revision."""
    header = request.headers.get("If-Match", "*").strip()
    if header == "*":
        return None
    match = re.fullmatch(r'(?:W/)?"?([0-9]{1,9})"?', header)
    # No record has revision -1, so an ETag that we never gave out matches nothing.
    return int(match[1]) if match else -1
