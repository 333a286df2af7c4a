from uuid import UUID

from django.urls import path

from ledger.api.endpoints import ProjectView, endpoint
from ledger.api.paging import PageQuery
from ledger.shapes import Page
from research.claims.shapes import Withdrawal
from research.lines.queries import line_named
from research.reviews.commands import answer_remark, record_review, withdraw_review
from research.reviews.models import Review
from research.reviews.queries import review_with_id, reviews
from research.reviews.replies import review_replies
from research.reviews.shapes import RemarkAnswer, ReviewInput, ReviewReply


def _reply(review: Review) -> ReviewReply:
    return review_replies(review.line, [review])[0]


class ReviewsView(ProjectView):
    @endpoint("list_reviews")
    def get(self, line: str, query: PageQuery) -> Page[ReviewReply]:
        """A line's reviews of every kind, each with whether it has gone stale."""
        found = line_named(self.project, line)
        return self.page(reviews(found), query, lambda page: review_replies(found, page))

    @endpoint("record_review", status=201, judges=True)
    def post(self, line: str, body: ReviewInput) -> ReviewReply:
        """Review what others made, with remarks that quote it."""
        found = line_named(self.project, line)
        return _reply(record_review(caller=self.caller, line=found, given=body))


class ReviewView(ProjectView):
    @endpoint("read_review")
    def get(self, line: str, review: UUID) -> ReviewReply:
        """One review, with its remarks."""
        return _reply(review_with_id(line_named(self.project, line), review))


class RemarkView(ProjectView):
    @endpoint("answer_remark")
    def patch(self, line: str, review: UUID, number: int, body: RemarkAnswer) -> ReviewReply:
        """Say what was done about a remark."""
        found = review_with_id(line_named(self.project, line), review)
        return _reply(answer_remark(caller=self.caller, review=found, number=number, answer=body))


class ReviewWithdrawalView(ProjectView):
    @endpoint("withdraw_review", judges=True)
    def post(self, line: str, review: UUID, body: Withdrawal) -> ReviewReply:
        """Withdraw a review of your own. It stays on record."""
        found = review_with_id(line_named(self.project, line), review)
        return _reply(withdraw_review(caller=self.caller, review=found, reason=body.reason))


REVIEW = "lines/<slug:line>/reviews/<uuid:review>/"

urlpatterns = [
    path("lines/<slug:line>/reviews/", ReviewsView.as_view(), name="reviews"),
    path(REVIEW, ReviewView.as_view(), name="review"),
    path(f"{REVIEW}remarks/<int:number>/", RemarkView.as_view(), name="remark"),
    path(f"{REVIEW}withdraw/", ReviewWithdrawalView.as_view(), name="review-withdrawal"),
]
