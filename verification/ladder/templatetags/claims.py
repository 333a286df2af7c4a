"""Claims and their evidence on a page: `{% load claims %}`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe

from ledger.templatetags.components import badge, marked
from research.attestations.opened import citation_anchor
from research.claims.models import Claim
from research.claims.results import EvidenceReply
from research.documents.markup import Citation, Span, to_html
from research.documents.snapshot import DocumentSnapshot
from research.receipts.rules import receipts_of
from research.sources.matching import difference
from research.sources.queries import resolve_keys
from verification.ladder.climb import Assessment, Climb
from verification.ladder.marks import claim_marks, span_mark
from verification.ladder.report import evidence_replies

register = template.Library()


@register.simple_tag
def status(assessed: Assessment) -> SafeString:
    badges = ((badge(label, label, tone),) for tone, label in claim_marks(assessed))
    return format_html_join(" ", "{}", badges)


@register.inclusion_tag("ladder/_evidence.html", takes_context=True)
def evidence(context: template.Context, assessed: Assessment, climb: Climb) -> dict[str, Any]:
    """Each thing that a claim rests on, with what was found of it."""
    items = evidence_replies(assessed, climb.line)
    return _shown(context, climb.line.slug, items, climb.line.sources, climb.claims) | {
        "statement": assessed.claim.statement,
        "receipts": receipts_of(assessed.claim, climb.line),
    }


@register.inclusion_tag("ladder/_evidence.html", takes_context=True)
def some_evidence(
    context: template.Context, claim: Claim, items: Sequence[EvidenceReply]
) -> dict[str, Any]:
    sources = resolve_keys(claim.line, {item.source for item in items if item.source})
    return _shown(context, claim.line.slug, items, sources, {})


@register.inclusion_tag("ladder/_nearest.html")
def nearest(quote: str, passage: str) -> dict[str, SafeString]:
    """Each in its own words, since a merged text would be one that no one wrote."""
    ours = [(side != "same", text) for side, text in difference(passage, quote) if side != "quote"]
    theirs = [
        (side != "same", text) for side, text in difference(quote, passage) if side != "quote"
    ]
    return {
        "quote": marked(("del" if differs else "span", text) for differs, text in ours),
        "passage": marked(("ins" if differs else "span", text) for differs, text in theirs),
    }


@register.simple_tag(takes_context=True)
def marked_text(context: template.Context, document: DocumentSnapshot, climb: Climb) -> SafeString:
    """A document's text, with each claim marked by its status and the rest shaded."""
    project, line = context["project"].slug, climb.line

    def claim_attributes(span: Span) -> dict[str, str]:
        tone, label = span_mark(span, climb)
        attributes = {"class": f"claim {tone}", "data-mark": f"{span.id} {label}"}
        if span.id in climb.claims:
            attributes["href"] = reverse("claim", args=[project, line.slug, span.id])
        return attributes

    def citation_url(citation: Citation) -> str | None:
        if citation.number:
            page = reverse("document", args=[project, line.slug, document.slug])
            return f"{page}#{citation_anchor(citation)}"
        source = line.sources.get(citation.key)
        return reverse("source", args=[project, source.key]) if source else None

    return mark_safe(
        to_html(document.text, claim_attributes=claim_attributes, citation_url=citation_url)
    )


def _shown(
    context: template.Context,
    line: str,
    items: Sequence[EvidenceReply],
    sources: Mapping[str, Any],
    claims: Mapping[str, Assessment],
) -> dict[str, Any]:
    return {
        "project": context["project"],
        "line": line,
        "items": [(e, sources.get(e.source or ""), claims.get(e.claim or "")) for e in items],
    }
