from typing import Annotated, Any

from typer import Argument, Option, Typer

from ledger.cli import JsonFlag, answer, group, text_lines
from ledger.client import connect, finding_lines, object_input, route, stated
from ledger.client.inputs import line_slugs

commands = Typer()
line = group(commands, "line", "Lines: each is one investigation of one question.")

Slug = Annotated[str, Argument(help="The line's slug.", autocompletion=line_slugs)]


@line.command("open")
def open_line(
    slug: Annotated[str | None, Argument(help="Lower-case letters, digits and hyphens.")] = None,
    question: Annotated[str | None, Option(help="The one question that it answers.")] = None,
    ask: Annotated[str | None, Option(help="The asker's own words, verbatim.")] = None,
    method: Annotated[str | None, Option(help="What it owes; inquiry unless stated.")] = None,
    tier: Annotated[str | None, Option(help="How deep it goes; study unless stated.")] = None,
    allow_open: Annotated[str | None, Option(help="Why, while others of yours are open.")] = None,
    success: Annotated[
        list[str] | None, Option(help="What would count as an answer. Repeat it: S1, S2...")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Open a line. Without --question, standard input gives {slug, question, ask, ...}."""
    options = stated(
        slug=slug, question=question, ask=ask, method=method, tier=tier, allow_open=allow_open
    )
    if success:
        options["success"] = [{"id": f"S{n}", "criterion": c} for n, c in enumerate(success, 1)]
    with connect() as api:
        reply = api.post("lines/", options if question else object_input() | options)
    answer(reply, [f"Opened {reply['slug']}.", *finding_lines(reply)], as_json=as_json)


@line.command("list")
def list_lines(as_json: JsonFlag = False) -> None:
    """List the project's lines."""
    with connect() as api:
        lines = list(api.every("lines/"))
    rows = [f"{each['slug']} ({each['method']}): {each['question']}" for each in lines]
    answer(lines, rows or ["There are no lines yet."], as_json=as_json)


@line.command()
def show(slug: Slug, as_json: JsonFlag = False) -> None:
    """Show a line, with its ask."""
    with connect() as api:
        reply = api.get(route("lines", slug))
    rows = [
        f"{slug} ({reply['method']}, {reply['tier']}), opened by {reply['author']}",
        f"Question: {reply['question']}",
        *text_lines(f"Ask: {reply['ask']}"),
        *map(criterion_line, reply["success"]),
    ]
    if (evaluation := reply["evaluation"]).get("metric"):
        rows.append(f"Metric: {evaluation['metric']}; baseline: {evaluation['baseline']}")
    answer(reply, rows, as_json=as_json)


def criterion_line(criterion: dict[str, Any]) -> str:
    verdict = f" ({criterion['verdict']})" if criterion["verdict"] else ""
    return f"Success {criterion['id']}{verdict}: {criterion['criterion']}"
