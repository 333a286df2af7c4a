"""What a kind of review must say for the one Review record to hold it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import ClassVar

from ledger.findings import Finding, Refusal
from ledger.gates.kinds import subject_parts
from ledger.models import find
from ledger.shapes import Input
from research.claims.queries import claim_snapshots
from research.claims.snapshot import ClaimSnapshot
from research.documents.models import Document
from research.documents.queries import document_snapshot, documents
from research.lines.models import Line
from research.reviews.codes import REVIEW_KIND_UNKNOWN
from research.reviews.rules import review_findings
from research.reviews.snapshot import Reviewed, ReviewSnapshot


class NoDetails(Input):
    pass


class ReviewKind(ABC):
    """Subclass it in a concept's `reviews.py`; having a `name` registers it."""

    name: ClassVar[str]
    details: ClassVar[type[Input]] = NoDetails

    catalogue: ClassVar[dict[str, "ReviewKind"]] = {}

    def __init_subclass__(cls) -> None:
        cls.catalogue[cls.name] = cls()

    @abstractmethod
    def reviewed(self, line: Line, subject: str) -> Reviewed:
        """What `subject` holds now, or a Refusal if this kind cannot be about it."""

    def findings(self, line: Line, review: ReviewSnapshot, reviewed: Reviewed) -> Iterable[Finding]:
        """Asked before a review is written, and again whenever it is read."""
        return review_findings(review, reviewed)


def kind_named(name: str, subject: str) -> ReviewKind:
    if (kind := ReviewKind.catalogue.get(name)) is None:
        message = f"{name} is not one of: {', '.join(sorted(ReviewKind.catalogue))}."
        raise Refusal(REVIEW_KIND_UNKNOWN.on(subject, message))
    return kind


class DocumentReview(ReviewKind):
    """A plain review of one document and the claims that it marks."""

    name = "document"

    def reviewed(self, line: Line, subject: str) -> Reviewed:
        (slug,) = subject_parts(subject, f"{line.slug}/documents/SLUG")
        document = find(documents(line), subject, slug=slug)
        marked = claim_snapshots(line, document_snapshot(document).claim_ids)
        return as_reviewed([document], marked.values())


def as_reviewed(written: Collection[Document], claims: Collection[ClaimSnapshot]) -> Reviewed:
    """Documents and claims under their subjects, with whoever wrote any revision of them."""
    history = Document.history.filter(id__in=[document.pk for document in written])
    writers = history.values_list("history_user__kind", "history_user__name").order_by().distinct()
    live = [claim for claim in claims if not claim.withdrawn]
    return Reviewed(
        texts={document.subject: document.text for document in written}
        | {claim.place.subject: claim.statement for claim in live},
        revisions={document.subject: document.revision for document in written}
        | {claim.place.subject: claim.revision for claim in live},
        producers=frozenset(
            [*(f"{kind}:{name}" for kind, name in writers), *(a for c in live for a in c.authors)]
        ),
    )
