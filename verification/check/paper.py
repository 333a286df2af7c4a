"""`check` for a paper folder or one manuscript."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from ledger.findings import Finding, Severity
from ledger.shapes import Reply
from research.documents.markup import span_says
from research.formats import name_of
from research.formats.options import Options
from research.formats.paper.attachments import MatchedBy, file_stem
from research.formats.paper.cited import unmarked_citing
from research.formats.paper.layout import SOURCES, Layout
from research.formats.paper.reading import Paper
from research.sources.codes import UNKNOWN_SOURCE
from research.sources.csl import text_of
from research.sources.matching import Outcome
from verification.check.files import facts_from_files
from verification.check.outline import counting
from verification.citations.on_disk import citation_findings
from verification.ladder import codes
from verification.ladder.climb import Assessment, Climb, climb
from verification.ladder.facts import Rung
from verification.ladder.report import Report


class CitedSentences(Reply):
    total: int
    checked: int
    """Those whose quotes were located, and those with a quote that is not in its source."""
    located: int
    missed: int
    needs_a_reader: int
    """They quote nothing."""
    undecided: int
    """Their source has no text or a damaged one, or they are no sound claim."""


class SourceFile(Reply):
    key: str
    title: str
    cited: bool
    file: str | None
    matched_by: MatchedBy | None


class PaperReport(Report):
    title: str
    cited_sentences: CitedSentences
    sources: list[SourceFile]

    def summary(self) -> list[str]:
        cited, used = self.cited_sentences, [each for each in self.sources if each.cited]
        were = "was" if cited.total == 1 else "were"
        parts = {
            "with every quotation found in its source": cited.located,
            "with a quotation that is not in its source": cited.missed,
            "not checked: with no quotation, only a reader can tell": cited.needs_a_reader,
            "not checked, for a reason given below": cited.undecided,
        }
        return [
            f"{cited.checked} of {counting(cited.total, 'cited sentence')} {were} checked.",
            *(f"{count} {what}." for what, count in parts.items() if count),
            f"{counting(self.counts.claims, 'claim')} in all, on {counting(len(used), 'source')}, "
            f"of which {sum(bool(source.file) for source in used)} had a file.",
        ]


def check_paper(path: Path, options: Options) -> PaperReport:
    paper = Paper(Layout(path, options), name_of(path))
    files, used = paper.attachments.files, paper.line()
    climbed = climb(facts_from_files(used, files, paper.shelf))
    if paper.claims is None:
        climbed = _without_faults_of_marking(climbed)
    findings = [_with_fix_on_disk(finding, files, options) for finding in climbed.findings]
    return PaperReport.of(
        [replace(climbed, findings=findings)],
        strict=options.strict,
        others=[
            *paper.findings,
            *citation_findings(used.distinct_sources, options, map(paper.source, paper.entries)),
        ],
        title=paper.title,
        cited_sentences=_cited_sentences(climbed, derived=paper.claims is None),
        sources=[
            SourceFile(
                key=key,
                title=text_of(entry.record, "title"),
                cited=key in used.sources,
                file=paper.layout.name_of(files[key]) if key in files else None,
                matched_by=paper.attachments.matched_by.get(key),
            )
            for key, entry in paper.entries.items()
        ],
    )


def _with_fix_on_disk(finding: Finding, files: Container[str], options: Options) -> Finding:
    """The usual fix for a missing text speaks of gates, which a folder does not have."""
    if finding.code != codes.TEXT_MISSING.name:
        return finding
    if (key := finding.subject.removeprefix("sources/")) not in files:
        where = f"{SOURCES}/{file_stem(key)}.pdf"
        return replace(finding, fix=f"Save its file as {where}, or give --sources DIR.")
    scan = "" if options.ocr else ", or read a scan with --ocr"
    return replace(finding, fix=f"Get a file that has a text layer{scan}.")


def _without_faults_of_marking(climbed: Climb) -> Climb:
    """Every cited sentence is a claim here, even one that could not be given a mark."""

    def stands(finding: Finding) -> bool:
        said_twice = finding.code == UNKNOWN_SOURCE.name and "/claims/" in finding.subject
        unmarked = finding.code in (codes.CITATION_UNCLAIMED.name, codes.CLAIM_ORPHAN.name)
        return not (said_twice or unmarked)

    structure = climbed.rungs[Rung.STRUCTURE]
    structure = replace(structure, findings=list(filter(stands, structure.findings)))
    return replace(
        climbed,
        rungs=climbed.rungs | {Rung.STRUCTURE: structure},
        findings=list(filter(stands, climbed.findings)),
    )


def _cited_sentences(climbed: Climb, *, derived: bool) -> CitedSentences:
    states = Counter(map(_state, climbed.live if derived else _claims_of_sentences(climbed)))
    return CitedSentences(
        total=states.total(),
        checked=states["located"] + states["missed"],
        located=states["located"],
        missed=states["missed"],
        needs_a_reader=states["needs-a-reader"],
        undecided=states["undecided"],
    )


def _claims_of_sentences(climbed: Climb) -> Iterator[Assessment | None]:
    """For each cited sentence, the claim that stands for its very words, if there is one."""
    for document in climbed.line.documents.values():
        yield from (None for _ in unmarked_citing(document.markup.unmarked))
        for span in document.markup.spans:
            assessed = climbed.claims.get(span.id)
            if span.citations or (assessed and assessed.claim.sources):
                yield assessed if assessed and span_says(span, assessed.claim.statement) else None


def _state(assessed: Assessment | None) -> str:
    if assessed is None:
        return "undecided"
    if assessed.missed:
        return "missed"
    if any(finding.severity is Severity.ERROR for finding in assessed.findings):
        return "undecided"
    quoted = [answer.outcome for item, answer in assessed.evidence if item.quote]
    # A further work that is only cited may lack its file, and the quotations are still found.
    if assessed.located or set(quoted) == {Outcome.LOCATED}:
        return "located"
    return "undecided" if assessed.claim.quotes else "needs-a-reader"
