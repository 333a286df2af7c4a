"""Which file is which reference's: by key, by `file` field, by DOI, then by title."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from ledger.findings import Finding, Place
from research.formats.paper.codes import FILE_UNMATCHED
from research.formats.paper.layout import SOURCES, Layout
from research.formats.shelf import SUPPLIED_ENDINGS, Shelf, Shelved
from research.sources.bibliography import Entry
from research.sources.csl import doi_of, folded, text_of
from research.sources.extraction.media import BY_SUFFIX

# A work names itself at its start. Further on, it names the works that it cites.
HEAD_CHARACTERS = 4000
TITLE_WITHIN = 1500
SHORT_TITLE = 20
_REFERENCES = re.compile(r"(?im)^\W*(?:references|bibliography|works cited|literature cited)\W*$")
_TAG = re.compile(r"</?[a-z]+>")


class MatchedBy(StrEnum):
    KEY = "key"
    FILE_FIELD = "file field"
    DOI = "DOI"
    TITLE = "title"


@dataclass
class Attachments:
    files: dict[str, Path] = field(default_factory=dict)
    matched_by: dict[str, MatchedBy] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def add(self, key: str, path: Path, by: MatchedBy) -> None:
        if key not in self.files:
            self.files[key], self.matched_by[key] = path, by


def file_stem(key: str) -> str:
    """A key as a file can be named on any system."""
    return re.sub(r"^\.|[^\w.+-]", "_", key)


def source_path(key: str, name: str) -> str:
    """Where a folder usually has the file of `key`, which is now called `name`."""
    return f"{SOURCES}/{file_stem(key)}{name.removeprefix(_stem(Path(name)))}"


def attach(
    entries: Mapping[str, Entry],
    bases: Collection[Path],
    used: Collection[str],
    layout: Layout,
    shelf: Shelf,
) -> Attachments:
    """`bases` are the folders from which a `file` field may count. `used` keys need a file."""
    found, own = Attachments(), set(map(_real, layout.manuscripts()))
    # A manuscript holds all its own quotations, and so does what was built from it.
    own |= {path.with_suffix(suffix) for path in own for suffix in (".pdf", ".html", ".docx")}
    files = [path for path in layout.source_files() if _real(path) not in own]
    readable = sorted(filter(_is_readable, files), key=_preference)
    _by_key(entries, readable, found)
    by_name: defaultdict[str, list[Path]] = defaultdict(list)
    for path in readable:
        by_name[_name(path.name)].append(path)
    for key, entry in entries.items():
        for path in _named_files(entry, bases, by_name, layout):
            if _real(path) not in own:
                found.add(key, path, MatchedBy.FILE_FIELD)

    def left(paths: list[Path]) -> list[Path]:
        taken = set(map(_real, found.files.values()))
        return [path for path in paths if _real(path) not in taken]

    reasons: dict[Path, str] = {}
    if any(key in entries and key not in found.files for key in used):
        reasons = _by_content(entries, left(readable), shelf, found)
    for path in left(files):
        name = layout.name_of(path)
        reason = reasons.get(path, "" if _is_readable(path) else "Text cannot be read from it.")
        message = f"{name} was matched to no reference. {reason}".strip()
        found.findings.append(FILE_UNMATCHED.on(Place(name, name), message))
    return found


def _by_key(entries: Mapping[str, Entry], files: list[Path], found: Attachments) -> None:
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for key in entries:
        alike[_name(file_stem(key))].append(key)
    stems = [(path, _stem(path)) for path in files]
    for path, stem in stems:
        if stem in entries:
            found.add(stem, path, MatchedBy.KEY)
    for path, stem in stems:
        if stem not in entries and len(keys := alike.get(_name(stem), [])) == 1:
            found.add(keys[0], path, MatchedBy.KEY)


def _named_files(
    entry: Entry, bases: Collection[Path], by_name: Mapping[str, list[Path]], layout: Layout
) -> Iterator[Path]:
    """A path from another machine still finds a source of that name, if there is only one."""
    written = (Path(PureWindowsPath(each).as_posix()) for each in entry.files)
    for path in sorted(filter(_is_readable, written), key=_preference):
        there = layout.first_file(base / path for base in (*bases, layout.sources_folder))
        namesakes = by_name.get(_name(path.name), [])
        if there or len(namesakes) == 1:
            yield there or namesakes[0]


def _by_content(
    entries: Mapping[str, Entry], files: list[Path], shelf: Shelf, found: Attachments
) -> dict[Path, str]:
    """Match the files by what they say of themselves, and give the reason for any that is unread.

    Works that have a file take part too, so that a second copy is not given to another work.
    """
    dois = {key: doi for key, entry in entries.items() if (doi := doi_of(entry.record))}
    titles = {key: _letters(text_of(entry.record, "title")) for key, entry in entries.items()}
    matches, reasons = [], {}
    for shelved in shelf.read(files, "Matching files to references", keep=True):
        if shelved.fault:
            reasons[shelved.path] = shelved.fault.message
        elif not (shelved.text and shelved.text.has_text):
            reasons[shelved.path] = "It has no text to know it by, and may be a scan."
        works, by = _works_of(shelved, dois, titles)
        if len(works) > 1:
            reasons[shelved.path] = f"It could be any of: {', '.join(works[:10])}."
        elif works:
            length = len(shelved.text.text) if shelved.text else 0
            matches.append((by is MatchedBy.TITLE, -length, shelved.path, works[0], by))
    for *_, path, key, by in sorted(matches):
        if key in found.files:
            reasons[path] = f"It seems to be {key}, which has a file already."
        found.add(key, path, by)
    return reasons


def _works_of(
    shelved: Shelved, dois: Mapping[str, str], titles: Mapping[str, str]
) -> tuple[list[str], MatchedBy]:
    text = shelved.text.text if shelved.text else ""
    first_page = shelved.text.page_span(1)[1] if shelved.text and shelved.text.page_count else 0
    head = _REFERENCES.split(text[: max(first_page, HEAD_CHARACTERS)], maxsplit=1)[0]
    named, said = _letters(unquote(_stem(shelved.path))), head.lower()
    by_doi = [
        key
        for key, doi in dois.items()
        if named == _letters(doi)
        or (doi in said and re.search(rf"{re.escape(doi)}(?![./-]?\w)", said))
    ]
    opening = _letters(head[:TITLE_WITHIN])
    lines = {named, *map(_letters, head[:TITLE_WITHIN].splitlines())}
    # The title that comes first, and of two that begin alike the longer.
    by_title = sorted(
        (opening.find(title) if title in opening else len(opening), -len(title), key)
        for key, title in titles.items()
        if title
        and (title in lines or (len(title) >= SHORT_TITLE and title in f"{opening} {named}"))
    )
    best = [key for *rank, key in by_title if rank == [*by_title[0][:2]]]
    # A first page may give another work's DOI too, as a comment or a correction does.
    if len(agreed := [key for key in by_doi if key in best] or by_doi * (not best)) == 1:
        return agreed, MatchedBy.DOI
    return best, MatchedBy.TITLE


def _letters(words: str) -> str:
    return re.sub(r"[\W_]+", "", folded(_TAG.sub("", words)))


def _name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _stem(path: Path) -> str:
    ending = next((end for end in SUPPLIED_ENDINGS if path.name.endswith(end)), path.suffix)
    return path.name.removesuffix(ending)


def _is_readable(path: Path) -> bool:
    return bool(path.suffix) and path.suffix.lower() in BY_SUFFIX


def _preference(path: Path) -> int:
    return list(BY_SUFFIX).index(path.suffix.lower())


def _real(path: Path) -> Path:
    # Unlike Path.resolve, this does not raise on a link that leads to itself.
    return Path(os.path.realpath(path))
