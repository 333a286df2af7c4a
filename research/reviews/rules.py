"""What holds of a review of any kind."""

from collections.abc import Iterator

from ledger.findings import Finding
from research.reviews.codes import REMARK_QUOTE_NOT_FOUND, REVIEW_STALE, REVIEWER_IS_PRODUCER
from research.reviews.snapshot import Reviewed, ReviewSnapshot


def review_findings(review: ReviewSnapshot, reviewed: Reviewed) -> Iterator[Finding]:
    """A stale review is not held to the present text: mending what it quoted is no fault."""
    if changed := review.changed_in(reviewed):
        yield REVIEW_STALE.on(review, f"Changed since {review.reviewer} read it: {_few(changed)}.")
        return
    if _folded(review.reviewer) in map(_folded, reviewed.producers):
        yield REVIEWER_IS_PRODUCER.on(review, f"{review.reviewer} made what they are reviewing.")
    for remark in review.remarks:
        if remark.target not in reviewed.texts:
            message = f"A remark is about {remark.target}, which is not under review."
            yield REMARK_QUOTE_NOT_FOUND.on(review, message)
        elif not remark.quote or remark.quote not in reviewed.texts[remark.target]:
            yield REMARK_QUOTE_NOT_FOUND.on(review, f"“{remark.quote}” is not in {remark.target}.")


def _folded(name: str) -> str:
    return "".join(name.casefold().split())


def _few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
