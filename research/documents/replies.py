"""A document as callers read it. What was checked of it is filled in by `DOCUMENT_CHECKER`."""

from collections.abc import Callable

from django.conf import settings
from django.utils.module_loading import import_string

from ledger.findings import Finding
from research.documents.commands import Put
from research.documents.models import Document
from research.documents.queries import document_snapshot
from research.documents.shapes import DocumentReply, PutDocumentReply


def document_reply(document: Document) -> DocumentReply:
    check: Callable[[Document], list[Finding]] = import_string(settings.DOCUMENT_CHECKER)
    claim_ids = document_snapshot(document).claim_ids
    return DocumentReply.read(document, claims=claim_ids, findings=check(document))


def put_reply(put: Put) -> PutDocumentReply:
    return PutDocumentReply.read(document_reply(put.document), reverification_needed=put.lapsed)
