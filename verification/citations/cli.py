from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ledger.cli import JsonFlag, answer, group
from ledger.client import connect, finding_lines, json_input, stated
from research.sources.authorities import as_proposal

commands = Typer()
citation = group(commands, "citation", "Citations: DOIs, conflicts, repairs and authorities.")


@citation.command("list")
def list_citations(
    source: Annotated[str | None, Option(help="Only those of this source.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List each citation, with its DOI's outcome and its findings."""
    with connect() as api:
        found = list(api.every("citations/", **stated(source=source)))
    lines = [line for each in found for line in _citation_lines(each)]
    answer(found, lines or ["There are no citations yet."], as_json=as_json)


@citation.command()
def repair(
    subject: Annotated[str, Argument(help="sources/KEY, or LINE/references/KEY.")],
    as_json: JsonFlag = False,
) -> None:
    """Set the fields that the registry or an authority settles, in one citation."""
    with connect() as api:
        reply = api.post("citations/repairs/", {"subject": subject})
    answer(reply, _citation_lines(reply), as_json=as_json)


@citation.command()
def worklist(
    books: Annotated[bool, Option("--books", help="Works with no DOI and no journal.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the works that a person's check would settle, the most cited first."""
    with connect() as api:
        works = list(api.every("citations/worklist/", books=books))
    lines = [
        line
        for work in works
        for line in (
            "{key} (cited: {cited}): {title}".format_map(work),
            *(f"  {each}" for each in finding_lines(work)),
        )
    ]
    answer(works, lines or ["The list is empty."], as_json=as_json)


@citation.command()
def propose(
    file: Annotated[Path, Argument(help="JSON: one authority, or a list of them.")] = Path("-"),
    as_json: JsonFlag = False,
) -> None:
    """Put authorities to a person: {key, title, authors, year, doi, isbn, url, …}."""
    given = json_input(file)
    proposals = list(map(as_proposal, given if isinstance(given, list) else [given]))
    with connect() as api:
        gates = api.post("authorities/", proposals)
    answer(gates, ["{subject}: {state} at {url}".format_map(g) for g in gates], as_json=as_json)


@citation.command()
def authorities(as_json: JsonFlag = False) -> None:
    """List what people have checked against the works themselves."""
    with connect() as api:
        found = list(api.every("authorities/"))
    lines = ["{key}, verified by {verified[by]}: {fields}".format_map(each) for each in found]
    answer(found, lines or ["No one has confirmed an authority yet."], as_json=as_json)


def _citation_lines(reply: dict[str, Any]) -> list[str]:
    doi = "{doi}: {outcome}".format_map(reply) if reply["doi"] else "no DOI"
    return [f"{reply['subject']}: {doi}", *(f"  {line}" for line in finding_lines(reply))]
