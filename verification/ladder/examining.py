"""The slow half of the file rungs: looking in texts. What it finds is stored, and read by rungs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ledger.canonical import digest
from ledger.findings import Finding
from research.claims.numbers import Numbers, missing_numbers
from research.claims.snapshot import ClaimSnapshot, EvidenceKind, EvidenceSnapshot
from research.lines.snapshot import LineSnapshot
from research.sources.matching import Location, Locator, Outcome, Passage
from research.sources.snapshot import SourceSnapshot, VersionSnapshot

# The locator for the text that a piece of evidence pins, or None where there is no text.
LocatorOf = Callable[[EvidenceSnapshot], Locator | None]


@dataclass(frozen=True)
class Inspected:
    """Whether a version's stored files are whole, and its text has the reference's title."""

    faults: tuple[Finding, ...] = ()
    title_found: bool | None = None


@dataclass(frozen=True)
class Examined:
    """What was found of one piece of evidence."""

    location: Location
    likeliest: tuple[Passage, ...] = ()
    numbers_missing: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        return self.location.outcome


def concluded(outcome: Outcome, reason: str = "") -> Examined:
    return Examined(Location(outcome, reason))


def inspection_basis(source: SourceSnapshot, version: VersionSnapshot) -> str:
    """An inspection holds for as long as this stays the same."""
    return digest([source.title, version.coverage and version.coverage.sha256])


def examination_basis(claim: ClaimSnapshot, line: LineSnapshot) -> str:
    """An examination of a revision holds for as long as this stays the same."""
    versions = map(line.version_of, claim.evidence)
    return digest([version and version.text_sha256 for version in versions])


def title_is_in(source: SourceSnapshot, locator: Locator | None) -> bool | None:
    if locator is None or not source.title:
        return None
    # A title that is not found may be on a page that gave no text.
    return locator.mentions_title(source.title) or (False if locator.source.complete else None)


def examine(claim: ClaimSnapshot, locator_of: LocatorOf) -> tuple[Examined, ...]:
    """One answer for each piece of the claim's evidence that is on a source."""
    on_sources = [(item, locator_of(item)) for item in claim.evidence if item.source]
    locators = [locator for _, locator in on_sources if locator]
    return tuple(_examined(claim, item, locator, locators) for item, locator in on_sources)


def _examined(
    claim: ClaimSnapshot, item: EvidenceSnapshot, locator: Locator | None, cited: list[Locator]
) -> Examined:
    if locator is None:
        return concluded(Outcome.UNCHECKED, f"{item.source} has no text.")
    if item.kind is EvidenceKind.QUOTE:
        return Examined(locator.locate(item.quote, item.page or None))
    if item.kind is EvidenceKind.ABSENCE:
        return _absence(item, locator)
    return Examined(
        Location(Outcome.UNCHECKED, "Nothing is quoted, so only a reader can check it."),
        likeliest=tuple(locator.likeliest(claim.statement)),
        numbers_missing=numbers_not_in(claim, cited),
    )


def numbers_not_in(claim: ClaimSnapshot, cited: list[Locator]) -> tuple[str, ...]:
    return tuple(missing_numbers(claim.statement, map(_numbers_of, cited)))


@lru_cache(maxsize=32)
def _numbers_of(locator: Locator) -> Numbers:
    return Numbers.of_prose(locator.source.text)


def _absence(item: EvidenceSnapshot, locator: Locator) -> Examined:
    text = locator.source
    for term in item.absent:
        if found := locator.find_term(term):
            outcome = Outcome.INCONCLUSIVE if text.method == "ocr" else Outcome.MISS
            return Examined(Location(outcome, f"“{term}” does occur.", nearest=found[0]))
    if not text.complete or text.damaged_pages or text.method == "ocr":
        reason = "The terms were not found, but the text is incomplete or damaged."
        return concluded(Outcome.INCONCLUSIVE, reason)
    return concluded(Outcome.LOCATED)
