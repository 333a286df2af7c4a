"""A receipt beside a claim: `{% load receipts %}`."""

from typing import Any

from django import template

from research.receipts.excerpts import excerpt
from research.receipts.reruns import reruns_for
from research.receipts.snapshot import ReceiptSnapshot

register = template.Library()


@register.inclusion_tag("receipts/_evidence.html", takes_context=True)
def receipt_evidence(
    context: template.Context, receipt: ReceiptSnapshot, statement: str
) -> dict[str, Any]:
    return {
        "project": context["project"],
        "receipt": receipt,
        "lines": excerpt(statement, receipt),
        "reruns": reruns_for(statement, receipt),
    }
