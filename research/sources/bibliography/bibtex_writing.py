import re
from collections.abc import Iterable

from research.sources.bibliography.bibtex_fields import ROLES, TEXT_FIELDS, TYPES
from research.sources.bibliography.entries import Entry
from research.sources.bibliography.latex import to_latex
from research.sources.csl import (
    MONTHS,
    Csl,
    Person,
    date_parts,
    filled,
    iso_date,
    page_range,
    people_of,
    surname,
    text_of,
)

_CLASSIC_TYPES = {
    "thesis": "phdthesis",
    "report": "techreport",
    "inreference": "incollection",
    **dict.fromkeys(("online", "dataset", "software", "patent", "periodical"), "misc"),
}
_CLASSIC_FIELDS = {"journaltitle": "journal", "location": "address", "langid": "language"}
_PUBLISHERS = {"techreport": "institution", "report": "institution", "phdthesis": "school"}
_UNSAFE = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})


def write(entries: Iterable[Entry], *, biblatex: bool) -> str:
    return "\n".join(_entry(entry, biblatex) for entry in entries)


def _entry(entry: Entry, biblatex: bool) -> str:
    kind = text_of(entry.record, "type")
    kind = "article" if kind.startswith("article-") else TYPES.get(kind, ("misc",))[0]
    kind = kind if biblatex else _CLASSIC_TYPES.get(kind, kind)
    renamed = {"publisher": _PUBLISHERS.get(kind, "publisher")}
    renamed |= {} if biblatex else _CLASSIC_FIELDS
    fields = _fields(entry.record, kind)
    fields["file"] = ";".join(re.sub(r"([\\:;])", r"\\\1", path) for path in entry.files)
    parts = date_parts(entry.record)
    if biblatex and parts:
        fields["date"] = iso_date(entry.record)
    else:
        fields["year"] = str(parts[0]) if parts else to_latex(iso_date(entry.record))
    lines = [
        f"  {renamed.get(name, name)} = {{{value}}},\n" for name, value in filled(fields).items()
    ]
    if len(parts) > 1 and not biblatex:
        lines.append(f"  month = {MONTHS[parts[1] - 1]},\n")
    key = re.sub(r'[\s,{}"=\\]', "-", entry.key)
    return f"@{kind}{{{key},\n{''.join(lines)}}}\n"


def _fields(record: Csl, kind: str) -> dict[str, str]:
    def latex(name: str) -> str:
        return to_latex(text_of(record, name))

    is_article = kind == "article"
    return {
        **{name: " and ".join(map(_name, people_of(record, role))) for role, name in ROLES.items()},
        # A style lowers the case of whatever is not in braces.
        "title": re.sub(r"(?<![\\\w])\w+[A-Z]\w*", r"{\g<0>}", latex("title")),
        "journaltitle" if is_article else "booktitle": latex("container-title"),
        "number" if is_article else "issue": latex("issue"),
        "eid" if is_article else "number": latex("number"),
        "pages": to_latex(page_range(text_of(record, "page"))).replace("-", "--"),
        **{names[0]: latex(csl) for csl, names in TEXT_FIELDS.items()},
        "doi": text_of(record, "DOI").translate(_UNSAFE),
        "url": text_of(record, "URL").translate(_UNSAFE),
        "urldate": to_latex(iso_date(record, "accessed")),
    }


def _name(person: Person) -> str:
    def part(words: str) -> str:
        return (
            f"{{{to_latex(words)}}}" if re.search(r"(?i)[,=]|\band\b", words) else to_latex(words)
        )

    if "family" not in person:
        return f"{{{to_latex(surname(person))}}}"
    particles = (person.get(name, "") for name in ("dropping-particle", "non-dropping-particle"))
    family = " ".join(filter(None, (*particles, person["family"])))
    return ", ".join(map(part, filter(None, (family, person.get("suffix"), person.get("given")))))
