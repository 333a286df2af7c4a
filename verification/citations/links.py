"""Sources that were fetched: whether the address still answers, and still says the same."""

from collections.abc import Iterator

from ledger import outbound
from ledger.actors.caller import Caller
from ledger.findings import Finding, Refusal
from research.lines.models import Line
from research.lines.snapshot import LineSnapshot
from research.sources.commands import Content, add_version
from research.sources.extraction import extract
from research.sources.fetching import Gone, fetch
from research.sources.matching import Outcome
from research.sources.models import Source, SourceVersion
from research.sources.queries import stored_locator, stored_text, version_snapshot
from research.sources.snapshot import Custody
from research.sources.tasks import extract_once
from verification.citations.codes import SOURCE_DRIFTED, URL_DEAD, URL_UNREACHABLE


def fetch_again(caller: Caller, source: Source) -> Iterator[Finding]:
    """A copy whose text has changed becomes a new version. Changed markup alone does not."""
    last = [each for each in source.versions.all() if each.custody == Custody.FETCHED][-1]
    try:
        content = fetch(last.name)
        if not (content.is_held_by(last) or _has_the_text_of(content, last)):
            extract_once(add_version(caller=caller, source=source, content=content))
    except Gone as error:
        yield URL_DEAD.on(source.subject, f"{last.name} is gone: {error}.")
    except (outbound.NotReached, Refusal) as error:
        why = str(error).rstrip(".")
        yield URL_UNREACHABLE.on(source.subject, f"{last.name} could not be checked: {why}.")


def drift_marks(line: Line, snapshot: LineSnapshot) -> Iterator[Finding]:
    """On each claim with a quote that its own version has, and the newest fetched copy lacks."""
    for claim in snapshot.live_claims:
        for item in claim.evidence:
            if not (item.quote and (pinned := snapshot.version_of(item))):
                continue
            source = snapshot.sources[item.source]
            later = [v for v in source.versions[pinned.number :] if v.custody is Custody.FETCHED]
            if later and _is_gone(item.quote, pinned.text_sha256, later[-1].text_sha256):
                message = f"“{item.quote}” is no longer at the address of {source.key}."
                yield SOURCE_DRIFTED.on(claim, message)


def _has_the_text_of(content: Content, version: SourceVersion) -> bool:
    text = extract(content.data, content.media_type)
    if (held := version_snapshot(version).text_sha256) is None:
        return False
    return text.text.split() == stored_text(held, version.subject).text.split()


def _is_gone(quote: str, then: str | None, now: str | None) -> bool:
    if then is None or now is None:
        return False
    try:
        was, is_now = (stored_locator(text, "text").locate(quote).outcome for text in (then, now))
    except Refusal:  # A damaged file is for r1-record to report.
        return False
    return was is Outcome.LOCATED and is_now is not Outcome.LOCATED
