import json

from django.http import HttpResponse
from django.urls import path

from ledger.api.endpoints import download
from ledger.embargo.queries import hidden_from
from ledger.log.merkle import inclusion_spans
from ledger.log.models import Entry, Redaction
from ledger.log.queries import (
    entries,
    log_signer,
    log_size,
    proof_of,
    records_of,
    signed_checkpoint,
)
from ledger.models import find
from ledger.pages import Context, Menu, ProjectPage, add_navigation


class LogPage(ProjectPage):
    template = "log/log.html"
    section = "log"

    def context(self) -> Context:
        # Entries are numbered without gaps, so a page of them needs no counting or skipping.
        size = log_size(self.project)
        page = self.paged(range(size, 0, -1))
        rows = entries(self.project).filter(seq__in=page.object_list)
        shown = list(rows.select_related("actor").reverse())
        records, hidden = records_of(shown), hidden_from(self.caller)
        return {
            "page": page,
            "rows": [(entry, records.get(entry.subject)) for entry in shown],
            "embargoed": hidden,
            "redacted": set(rows.filter(payload__body=b"").values_list("seq", flat=True)),
            "checkpoint": signed_checkpoint(self.project, size),
            "key": log_signer(self.project).key,
        }


class CheckpointFile(ProjectPage):
    http_method_names = ["get", "head"]

    def get(self, request: object, **path: object) -> HttpResponse:
        size = log_size(self.project)
        note = signed_checkpoint(self.project, size)
        return download(note.encode(), "text/plain", f"{self.project.slug}-{size}.checkpoint")


class EntryPage(ProjectPage):
    template = "log/entry.html"
    section = "log"

    def context(self) -> Context:
        seq = self.kwargs["seq"]
        entry: Entry = find(entries(self.project), f"log/{seq}", seq=seq)
        size = log_size(self.project)
        redactions = Redaction.objects.filter(target=entry.subject, through_seq__gte=seq)
        return {
            "entry": entry,
            "embargoed": hidden_from(self.caller),
            "record": records_of([entry]).get(entry.subject),
            "payload": entry.record and json.dumps(entry.record, indent=2, ensure_ascii=False),
            "redaction": redactions.order_by("seq").first(),
            "states": entries(self.project).filter(subject=entry.subject).only("seq", "action"),
            "size": size,
            "proof": [
                node.hex() for node in proof_of(self.project, inclusion_spans(seq - 1, size))
            ],
        }


urlpatterns = [
    path("log/", LogPage.as_view(), name="log"),
    path("log/checkpoint/", CheckpointFile.as_view(), name="checkpoint"),
    path("log/<int:seq>/", EntryPage.as_view(), name="log-entry"),
]

add_navigation("Log", "log", order=71, menu=Menu.PROJECT)
