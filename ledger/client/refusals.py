"""What a server's answer, or the lack of one, becomes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ledger.cli import finding_line
from ledger.client.codes import REPLY_UNEXPECTED, SERVER_UNREACHABLE
from ledger.codes import SERVER_FAILED, TOKEN_INVALID
from ledger.findings import Finding, Refusal, Severity

if TYPE_CHECKING:
    from httpx import Response

# What a proxy says while the server behind it is away.
GATEWAY_STATUSES = (502, 503, 504)
_PROBLEM_FIELDS = ("type", "title", "status", "detail", "findings")


class Refused(Refusal):
    """The server's own refusal. Its codes may be newer than this program's."""

    def __init__(self, http_status: int, /, *findings: Finding, **details: Any) -> None:
        super().__init__(*findings, **details)
        self.http_status = http_status

    @property
    def status(self) -> int:
        return self.http_status


class Unreachable(Refusal):
    """No answer came. A write can be sent again under the same key."""


def finding_of(sent: dict[str, Any]) -> Finding:
    """A finding, from its JSON."""
    known = {name: sent[name] for name in Finding.__dataclass_fields__ if name in sent}
    return Finding(**known | {"severity": Severity(sent["severity"])})


def finding_lines(reply: dict[str, Any]) -> list[str]:
    """What a reply says is wrong, or could not be checked."""
    sent = [*reply.get("findings", ()), *reply.get("unchecked", ())]
    return [finding_line(finding_of(each)) for each in sent]


def unreachable(url: str, cause: str) -> Unreachable:
    return Unreachable(SERVER_UNREACHABLE.on(url, f"The server cannot be reached: {cause}."))


def unexpected(url: str, response: "Response") -> Refusal:
    what = response.headers.get("Content-Type", "no content")
    if moved := response.headers.get("Location"):
        what = f"a redirect to {moved}"
    message = f"The answer was {response.status_code} with {what}, which claimledger never gives."
    return Refusal(REPLY_UNEXPECTED.on(url, message))


def refusal_of(url: str, response: "Response") -> Refusal:
    status = response.status_code
    try:
        problem = response.json()
        findings = [_for_a_terminal(finding_of(each)) for each in problem["findings"]]
    except (ValueError, KeyError, TypeError):
        if status in GATEWAY_STATUSES:
            return unreachable(url, f"its proxy answered {status}")
        if status >= 500:
            return Unreachable(SERVER_FAILED.on(url, f"The server failed with status {status}."))
        return unexpected(url, response)
    if any(finding.code == SERVER_FAILED.name for finding in findings):
        return Unreachable(*findings)
    details = {name: value for name, value in problem.items() if name not in _PROBLEM_FIELDS}
    if (pause := response.headers.get("Retry-After", "")).isdecimal():
        details["retry_after"] = int(pause)
    return Refused(status, *findings, **details)


def _for_a_terminal(finding: Finding) -> Finding:
    if finding.code != TOKEN_INVALID.name:
        return finding
    return replace(
        finding,
        subject="CLAIMLEDGER_TOKEN",
        message="The server does not accept this token: it is mistyped, expired or revoked.",
        fix="Another can be issued on the members page.",
    )
