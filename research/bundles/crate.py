"""A bundle's description of itself: as an RO-Crate 1.1, and for whoever opens the folder."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from research.bundles.layout import CRATE, Contents

SPECIFICATION = "https://w3id.org/ro/crate/1.1"

README_TEXT = """\
# {title}

A record of research, exported from claimledger. To check it, with no account or network:

    claimledger verify-bundle . --checkpoint A-CHECKPOINT-THAT-YOU-KEPT-EARLIER

| Path | Holds |
|---|---|
| `records/` | Every state of each record, by kind, as JSON Lines |
| `files/` | The files that the records name, by SHA-256 |
| `log/` | Each leaf of the project's log, a Merkle tree (RFC 6962) |
| `checkpoint` | The tree's size and root, signed |
| `bundle.json` | The key, and which entries are withheld and why |
| `SHA256SUMS`, `SHA256SUMS.sig` | The hash of every other file, signed |

A bundle that verifies shows what was recorded, and in what order. It does not show that a claim is
true.
"""


class Described(NamedTuple):
    path: str
    sha256: str
    size: int
    name: str
    media_type: str


def title_of(contents: Contents) -> str:
    project = f"project {contents.project}"
    return f"The line {contents.line} of the {project}" if contents.line else f"The {project}"


def crate_metadata(contents: Contents, files: Iterable[Described], people: Iterable[str]) -> bytes:
    parts = [
        {
            "@id": file.path,
            "@type": "File",
            "name": file.name,
            "encodingFormat": file.media_type,
            "contentSize": str(file.size),
            "sha256": file.sha256,
        }
        for file in files
    ]
    members = [{"@id": f"#human-{name}", "@type": "Person", "name": name} for name in people]
    descriptor = {
        "@id": CRATE,
        "@type": "CreativeWork",
        "conformsTo": {"@id": SPECIFICATION},
        "about": {"@id": "./"},
    }
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": title_of(contents),
        "description": "Research records and their files, with the signed log that holds them.",
        "datePublished": contents.exported_at.isoformat(timespec="seconds"),
        "license": "None is stated. Each source stays under its own terms.",
        "contributor": _references(members),
        "hasPart": _references(parts),
    }
    context = [f"{SPECIFICATION}/context", {"sha256": "http://schema.org/sha256"}]
    graph = [descriptor, root, *members, *parts]
    return json.dumps({"@context": context, "@graph": graph}, indent=1).encode()


def _references(entities: Iterable[dict[str, Any]]) -> list[dict[str, str]]:
    return [{"@id": entity["@id"]} for entity in entities]
