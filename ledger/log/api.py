import json
from collections.abc import Sequence
from typing import Annotated

from django.http import HttpResponse
from django.urls import path
from pydantic import Field

from ledger.api.endpoints import ProjectView, endpoint
from ledger.api.paging import PageQuery, Query
from ledger.embargo.queries import Veil, veil_of
from ledger.log.merkle import consistency_spans, inclusion_spans
from ledger.log.models import Entry
from ledger.log.queries import entries, log_signer, log_size, proof_of, signed_checkpoint
from ledger.log.shapes import EntryReply, IncludedEntry, Proof
from ledger.models import find
from ledger.projects.models import Project
from ledger.shapes import Page

TEXT = "text/plain; charset=utf-8"


def entry_reply(entry: Entry, veil: Veil) -> EntryReply:
    body = veil.payload(entry)
    payload = json.loads(body) if body else None
    return EntryReply(**entry.leaf_fields(), actor_name=str(entry.actor), payload=payload)


class LogView(ProjectView):
    @endpoint("list_log")
    def get(self, query: PageQuery) -> Page[EntryReply]:
        """The project's log, by `seq`."""
        rows = entries(self.project).select_related("actor", "payload")
        return self.page(rows, query, self._replies)

    def _replies(self, page: Sequence[Entry]) -> list[EntryReply]:
        veil = veil_of(self.project)
        return [entry_reply(entry, veil) for entry in page]


class CheckpointView(ProjectView):
    @endpoint("read_checkpoint")
    def get(self) -> HttpResponse:
        """The log's size and root, signed (c2sp.org/tlog-checkpoint)."""
        return HttpResponse(signed_checkpoint(self.project), TEXT)


class KeyView(ProjectView):
    @endpoint("read_log_key")
    def get(self) -> HttpResponse:
        """The key that verifies checkpoints (c2sp.org/signed-note)."""
        return HttpResponse(f"{log_signer(self.project).key}\n", TEXT)


class SinceQuery(Query):
    since: Annotated[int, Field(ge=0, lt=2**53, description="An earlier checkpoint's size.")] = 0


class ConsistencyView(ProjectView):
    @endpoint("prove_consistency")
    def get(self, query: SinceQuery) -> Proof:
        """The present checkpoint, with proof that it extends the log's first `since` entries."""
        size = log_size(self.project)
        return _proof(self.project, size, consistency_spans(query.since, size))


class SizeQuery(Query):
    size: Annotated[int, Field(ge=0, lt=2**53, description="An earlier checkpoint's size.")] = 0


class InclusionView(ProjectView):
    @endpoint("prove_inclusion")
    def get(self, seq: int, query: SizeQuery) -> IncludedEntry:
        """One entry, with proof that the present checkpoint, or the one of `size`, holds it."""
        size = log_size(self.project)
        size = min(query.size or size, size)
        entry = find(entries(self.project).filter(seq__lte=size), f"log/{seq}", seq=seq)
        proof = _proof(self.project, size, inclusion_spans(seq - 1, size))
        return IncludedEntry(**dict(proof), entry=entry_reply(entry, veil_of(self.project)))


def _proof(project: Project, size: int, spans: Sequence[range]) -> Proof:
    return Proof(
        checkpoint=signed_checkpoint(project, size),
        key=str(log_signer(project).key),
        hashes=[node.hex() for node in proof_of(project, spans)],
    )


urlpatterns = [
    path("log/", LogView.as_view(), name="log"),
    path("log/checkpoint/", CheckpointView.as_view(), name="checkpoint"),
    path("log/key/", KeyView.as_view(), name="log-key"),
    path("log/consistency/", ConsistencyView.as_view(), name="consistency"),
    path("log/<int:seq>/", InclusionView.as_view(), name="log-entry"),
]
