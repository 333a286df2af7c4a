"""What BibTeX's and BibLaTeX's types and fields mean in CSL."""

import re
from collections.abc import Mapping
from typing import Any

from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from research.sources.bibliography.entries import attached_paths
from research.sources.bibliography.latex import to_text
from research.sources.csl import Person, date_from, filled, page_range

# The first name of each type or field is BibLaTeX's.
TYPES = {
    "article-journal": ("article",),
    "book": ("book", "mvbook", "collection", "proceedings", "reference"),
    "chapter": ("incollection", "inbook", "bookinbook"),
    "paper-conference": ("inproceedings", "conference"),
    "entry-encyclopedia": ("inreference",),
    "thesis": ("thesis", "phdthesis", "mastersthesis"),
    "report": ("report", "techreport", "manual"),
    "webpage": ("online", "electronic", "www"),
    "manuscript": ("unpublished",),
    "pamphlet": ("booklet",),
    "dataset": ("dataset",),
    "software": ("software",),
    "patent": ("patent",),
    "periodical": ("periodical",),
    "document": ("misc",),
}
TEXT_FIELDS = {
    "title-short": ("shorttitle",),
    "container-title-short": ("shortjournal",),
    "collection-title": ("series",),
    "event-title": ("eventtitle",),
    "volume": ("volume",),
    "edition": ("edition",),
    "version": ("version",),
    "chapter-number": ("chapter",),
    "publisher": ("publisher", "institution", "school", "organization"),
    "publisher-place": ("location", "address"),
    "genre": ("type",),
    "ISBN": ("isbn",),
    "ISSN": ("issn",),
    "PMID": ("pmid",),
    "PMCID": ("pmcid",),
    "language": ("langid", "language"),
    "keyword": ("keywords",),
    "abstract": ("abstract",),
    "note": ("note",),
}
ROLES = {
    "author": "author",
    "editor": "editor",
    "translator": "translator",
    "container-author": "bookauthor",
}
_CSL_TYPES = {name: csl for csl, names in TYPES.items() for name in names}
_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_NAMED_PARTS = {"family": "family", "given": "given", "prefix": "non-dropping-particle"}


def to_csl(entry_type: str, fields: Mapping[str, str]) -> dict[str, Any]:
    def text(*names: str) -> str:
        return next((to_text(fields[name]) for name in names if fields.get(name)), "")

    kind = _CSL_TYPES.get(entry_type, "document")
    is_article = kind == "article-journal"
    published = fields.get("howpublished", "")
    link = re.search(r"https?://[^\s{}]+", published)
    record = {
        "type": kind,
        "title": ": ".join(filter(None, (text("title"), text("subtitle")))),
        **{role: _people(fields.get(name, "")) for role, name in ROLES.items()},
        "issued": date_from(text("date") or " ".join(map(text, ("year", "month", "day")))),
        "container-title": text("journaltitle", "journal", "booktitle"),
        "issue": text("number", "issue") if is_article else text("issue"),
        "number": text("eid") if is_article else text("number"),
        "page": page_range(text("pages")),
        **{csl: text(*names) for csl, names in TEXT_FIELDS.items()},
        "DOI": _verbatim(fields.get("doi", "")),
        "URL": _verbatim(fields.get("url") or (link[0] if link else "")),
        "accessed": date_from(text("urldate")),
    }
    defaults = {"genre": _DEGREES.get(entry_type), "publisher": "" if link else to_text(published)}
    if text("eprinttype", "archiveprefix").lower() == "arxiv" and (eprint := text("eprint")):
        defaults["URL"] = f"https://arxiv.org/abs/{eprint}"
    return filled(record) | {k: v for k, v in defaults.items() if v and not record[k]}


def _verbatim(written: str) -> str:
    """An address or a DOI, in which `~`, `%` and `--` are themselves, escaped or not."""
    written = re.sub(r"\\textunderscore\s*", "_", written)
    return re.sub(r"\\url\b|\\(?=[_%&#~$])|[{}]", "", written).strip()


def _people(written: str) -> list[Person]:
    names = split_multiple_persons_names(written) if written else []
    return [person for name in names if name != "others" and (person := _person(name))]


def _person(written: str) -> Person:
    if re.search(r"\bfamily\s*=", written):
        named = dict(re.findall(r"(\w+)\s*=\s*((?:\{[^{}]*\}|[^,])*)", written))
        return filled({csl: to_text(named.get(part, "")) for part, csl in _NAMED_PARTS.items()})
    name = parse_single_name_into_parts(written, strict=False)
    if name.last == [written] and written.startswith("{") and not written.startswith("{\\"):
        return filled({"literal": to_text(written)})
    parts = {
        "family": name.last,
        "given": name.first,
        "non-dropping-particle": name.von,
        "suffix": name.jr,
    }
    return filled({part: to_text(" ".join(words)) for part, words in parts.items()})


def attached_files(written: str) -> list[str]:
    """The paths in a `file` field: `path`, or `description:path:type`, with `;` between files."""
    written = re.sub(r"\$\\backslash\$", r"\\", written)
    paths = []
    for attachment in re.split(r"(?<!\\);", written):
        parts = re.split(r"(?<!\\):(?!//)", attachment.strip())
        # JabRef may add the address that the file came from.
        if len(parts) > 3 and "://" in parts[-1]:
            parts.pop()
        path = ":".join(parts[1:-1] if len(parts) > 2 else parts)
        paths.append(re.sub(r"\{\\([_&%#])\}|\\([\\:;_&%#$])", r"\1\2", path))
    return attached_paths(_accented(path) for path in paths)


def _accented(path: str) -> str:
    # Mendeley writes a path's accents as LaTeX.
    return re.sub(r"\{\\(?:[^\w\s]|[a-zA-Z](?=\{))\{?\\?\w\}?\}", lambda m: to_text(m[0]), path)
