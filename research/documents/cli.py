import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ledger.cli import JsonFlag, answer, group, tell, text_lines
from ledger.client import (
    LineOption,
    RevisionOption,
    connect,
    finding_lines,
    object_input,
    route,
    stated,
    text_input,
)
from research.claims.cli import lapsed_lines

commands = Typer()
document = group(commands, "document", "Documents: Markdown that carries claims and citations.")

Slug = Annotated[str, Argument(help="The document's name in its line, such as report.")]


@document.command()
def put(
    slug: Slug,
    line: LineOption,
    file: Annotated[Path | None, Argument(help="Its Markdown; - is standard input.")] = None,
    title: Annotated[str | None, Option(help="Its first heading unless stated.")] = None,
    kind: Annotated[str | None, Option(help="report unless stated.")] = None,
    claims: Annotated[
        Path | None, Option(help="JSON: by a span's id, its claim's other fields.")
    ] = None,
    based_on: RevisionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a document. Without FILE, standard input gives {title, text, kind, claims}."""
    with connect() as api:
        body = _from_markdown(text_input(file), slug) if file else object_input()
        body |= stated(title=title, kind=kind, claims=object_input(claims) if claims else None)
        reply = api.put(route("lines", line, "documents", slug), body, based_on=based_on)
    rows = [_document_line(reply), *lapsed_lines(reply), *finding_lines(reply)]
    answer(reply, rows, as_json=as_json)


@document.command("list")
def list_documents(line: LineOption, as_json: JsonFlag = False) -> None:
    """List a line's documents."""
    with connect() as api:
        documents = list(api.every(route("lines", line, "documents")))
    rows = [*map(_document_line, documents)] or ["There are no documents yet."]
    answer(documents, rows, as_json=as_json)


@document.command()
def show(slug: Slug, line: LineOption, as_json: JsonFlag = False) -> None:
    """Print a document's text, with its findings on standard error."""
    with connect() as api:
        reply = api.get(route("lines", line, "documents", slug))
    answer(reply, text_lines(reply["text"]), as_json=as_json)
    for row in [] if as_json else finding_lines(reply):
        tell(row)


def _from_markdown(text: str, slug: str) -> dict[str, Any]:
    # An editor's line endings are no change to a document, and must not lapse its gate.
    text = text.replace("\r\n", "\n")
    heading = re.search(r"^# +(\S.*)", text, re.MULTILINE)
    return {"title": heading[1] if heading else slug, "text": text}


def _document_line(reply: dict[str, Any]) -> str:
    return f"{reply['slug']} ({reply['kind']}, revision {reply['revision']}): {reply['title']}"
