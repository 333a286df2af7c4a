from typing import Any

from django import forms

from ledger.forms.shape_form import ShapeForm
from ledger.shapes import Name
from research.documents.shapes import DocumentInput


class NewDocument(DocumentInput):
    slug: Name


class DocumentForm(ShapeForm[DocumentInput]):
    shape: type[DocumentInput] = DocumentInput
    first = ("slug", "title", "text", "reword")
    left_out = ("claims",)
    labels = {"slug": "Short name"}
    at_fault = {"edit-stale": "slug"}

    reword = forms.BooleanField(
        required=False,
        label="Reword each marked claim to match the text",
        help_text="Otherwise a span that differs from its claim is a finding.",
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["text"].widget.attrs |= {"rows": 20, "class": "manuscript"}


class NewDocumentForm(DocumentForm):
    shape = NewDocument
