from functools import cache

from pydantic import create_model

from ledger.forms.shape_form import ShapeForm
from research.reviews.kinds import ReviewKind
from research.reviews.shapes import RemarkAnswer, ReviewInput


class ReviewForm(ShapeForm[ReviewInput]):
    left_out = ("kind", "subject", "read", "remarks.status", "remarks.reason")
    labels = {"assertion": "Conclusion", "rationale": "Reasons"}
    at_fault = {"remark-quote-not-found": "remarks.quote"}
    open_lists = ("remarks",)
    spare_rows = 20


@cache
def shape_for(kind: ReviewKind) -> type[ReviewInput]:
    """A review whose details have the fields of its kind."""
    return create_model("Review", __base__=ReviewInput, details=(kind.details, ...))


class AnswerForm(ShapeForm[RemarkAnswer]):
    shape = RemarkAnswer
