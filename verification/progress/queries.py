"""The check of an inquiry in the database."""

from ledger.findings import Finding
from research.inquiries.loading import load_inquiry
from research.inquiries.snapshot import Inquiry
from research.lines.models import Line
from verification.check.inquiry import InquiryReport, for_the_ladder, inquiry_report, owed_findings
from verification.ladder.queries import climb_snapshot


def check_inquiry(line: Line, *, strict: bool = False) -> InquiryReport:
    inquiry = load_inquiry(line)
    return inquiry_report([(inquiry, climb_snapshot(line, for_the_ladder(inquiry)))], strict=strict)


def findings_of(line: Line, inquiry: Inquiry) -> list[Finding]:
    return owed_findings(inquiry, climb_snapshot(line, for_the_ladder(inquiry)))
