from collections.abc import Iterator

from ledger.actors.caller import Caller
from ledger.codes import EDIT_STALE
from ledger.findings import Finding, Place, Refusal, refuse_on
from ledger.log.writing import Log
from ledger.models import find
from ledger.shapes import parse
from research.lines.commands import writing_to
from research.lines.models import Line
from research.reviews.codes import REVIEW_NOT_YOURS
from research.reviews.kinds import kind_named
from research.reviews.models import Remark, Review
from research.reviews.queries import review_with_id
from research.reviews.shapes import RemarkAnswer, ReviewInput
from research.reviews.snapshot import RemarkSnapshot, Reviewed, ReviewSnapshot


def record_review(*, caller: Caller, line: Line, given: ReviewInput) -> Review:
    subject = given.subject or line.slug
    kind = kind_named(given.kind, subject)
    details = parse(kind.details, given.details, Place("details"))
    # The lock comes first, so what the review names as read is what it was held against.
    with writing_to(line, caller) as log:
        reviewed = kind.reviewed(line, subject)
        review = ReviewSnapshot(
            place=Place(subject),
            kind=kind.name,
            reviewer=str(caller.actor),
            assertion=given.assertion,
            rationale=given.rationale,
            details=details.model_dump(mode="json"),
            remarks=tuple(
                RemarkSnapshot(**remark.model_dump() | {"status": remark.status or ""})
                for remark in given.remarks
            ),
            read=given.read,
        )
        refuse_on(_moved_findings(review, reviewed), kind.findings(line, review, reviewed))
        return add_review(log, line, subject, review, reviewed)


def add_review(
    log: Log, line: Line, subject: str, review: ReviewSnapshot, reviewed: Reviewed
) -> Review:
    """Store a review without asking its rules, as an import must. Its findings stay on show."""
    row = Review(
        line=line,
        kind=review.kind,
        about=subject,
        read=dict(reviewed.revisions),
        assertion=review.assertion,
        rationale=review.rationale,
        details=dict(review.details),
        reviewer_said="" if review.reviewer == str(log.caller.actor) else review.reviewer,
    )
    remarks = [Remark(review=row, number=n, **vars(r)) for n, r in enumerate(review.remarks, 1)]
    log.add_all([row, *remarks])
    return review_with_id(line, row.pk)


def answer_remark(*, caller: Caller, review: Review, number: int, answer: RemarkAnswer) -> Review:
    with writing_to(review.line, caller) as log:
        remark = find(Remark.objects.filter(review=review), str(number), number=number)
        if (remark.status, remark.reason) != (answer.status, answer.reason):
            remark.status, remark.reason = answer.status, answer.reason
            log.revise(remark, verb="answered")
        return review_with_id(review.line, review.pk)


def withdraw_review(*, caller: Caller, review: Review, reason: str) -> Review:
    with writing_to(review.line, caller) as log:
        review = review_with_id(review.line, review.pk)
        if review.author_id != caller.actor.pk:
            raise Refusal(REVIEW_NOT_YOURS.on(review.subject))
        if review.withdrawn:
            return review
        review.withdrawn, review.withdrawal_reason = True, reason
        return log.revise(review, verb="withdrawn")


def _moved_findings(review: ReviewSnapshot, reviewed: Reviewed) -> Iterator[Finding]:
    if changed := review.changed_in(reviewed):
        yield EDIT_STALE.on(review, f"Changed since you read it: {', '.join(changed[:5])}.")
