from django.db.models import QuerySet

from ledger.findings import Place
from ledger.models import find
from ledger.projects.models import Project
from research.documents.models import Document
from research.documents.snapshot import DocumentSnapshot
from research.lines.models import Line
from research.lines.queries import line_named


def documents(line: Line) -> QuerySet[Document]:
    """A wiki's pages are not among them: those link to claims, and mark none."""
    return line.documents.filter(path="").select_related("author").order_by("seq")


def document_named(project: Project, line: str, slug: str) -> Document:
    return find(documents(line_named(project, line)), f"{slug} in {line}", slug=slug)


def document_snapshots(line: Line) -> list[DocumentSnapshot]:
    return [document_snapshot(document) for document in documents(line).select_related(None)]


def document_snapshot(document: Document) -> DocumentSnapshot:
    return DocumentSnapshot(
        slug=document.slug,
        place=Place(document.subject),
        text=document.text,
        title=document.title,
        kind=document.kind,
        revision=document.revision,
    )
