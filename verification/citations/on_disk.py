"""The citation checks of `claimledger check`, which has no database."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ledger.findings import Finding, Place, Refusal
from research.formats import name_of
from research.formats.options import Options
from research.sources.citation import Citation
from research.sources.registries import Registries
from research.sources.snapshot import SourceSnapshot
from verification.citations.codes import REGISTRY_NOT_ASKED
from verification.citations.rules import check_citations, proposed_fields
from verification.citations.snapshot import Known


def citation_findings(
    used: Iterable[SourceSnapshot], options: Options, listed: Iterable[SourceSnapshot] = ()
) -> list[Finding]:
    """About the sources that are `used`, which are also held against those that are `listed`."""
    citations, known = list(map(_citation, used)), None
    if options.online:
        dois = list(dict.fromkeys(each.doi for each in citations if each.doi))
        registries, known = Registries(), {}
        for done, doi in enumerate(dois, 1):
            lookup = registries.look_up(doi)
            known[doi] = Known(lookup, lookup.registration)
            options.progress("Looking up DOIs", done, len(dois))
    checked = check_citations(citations, map(_citation, listed), known=known)
    return [finding for each in checked for finding in each.findings]


def not_asked(path: Path, options: Options) -> list[Finding]:
    """For a kind of folder in which `--online` finds nothing to look up."""
    return [REGISTRY_NOT_ASKED.on(name_of(path))] if options.online else []


def proposal_findings(proposals: Iterable[tuple[Place, Mapping[str, Any]]]) -> Iterator[Finding]:
    """A file's authorities bind nothing, so all that can be said is whether they are sound."""
    for place, proposal in proposals:
        try:
            proposed_fields(proposal, place)
        except Refusal as refusal:
            yield from refusal.findings


def _citation(source: SourceSnapshot) -> Citation:
    return Citation(source.key, source.record, source.place, source.key)
