from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ledger.cli import JsonFlag, Misuse, answer, finding_line, group, own_data
from ledger.client import connect
from ledger.codes import NOT_FOUND

commands = Typer()
admin = group(commands, "admin")


@admin.command()
def recheck(
    kinds: Annotated[
        list[str] | None, Argument(metavar="[KIND]...", help="Run these, even if not due.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Run every kind, even if not due.")] = False,
    project: Annotated[str | None, Option(help="One project, in place of all.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run each re-check that is due or has never run. Exit 1 if one finds an error."""
    with own_data():
        from ledger.models import find
        from ledger.projects.models import Project
        from ledger.rechecking import Recheck
        from verification.rechecks.commands import run_recheck
        from verification.rechecks.schedule import schedules

        if unknown := set(kinds or ()) - Recheck.catalogue.keys():
            fix = f"Name one of {', '.join(sorted(Recheck.catalogue))}."
            raise Misuse(NOT_FOUND.on(min(unknown), "There is no such re-check.", fix=fix))
        projects = Project.objects.order_by("slug")
        runs = [
            (each.slug, run_recheck(schedule))
            for each in ([find(projects, project, slug=project)] if project else projects)
            for name, schedule in schedules(each).items()
            if everything or (name in kinds if kinds else schedule.is_wanted)
        ]
    lines = [
        line
        for slug, run in runs
        for line in (
            f"{slug}: {run.kind}: findings: {len(run.found)}",
            *(f"  {finding_line(finding)}" for finding in run.found),
        )
    ]
    ok = not any(finding.is_error for _, run in runs for finding in run.found)
    ran = [{"project": slug, "kind": run.kind, "findings": run.found} for slug, run in runs]
    answer({"ok": ok, "runs": ran}, lines or ["No re-check is due."], as_json=as_json)
    if not ok:
        raise Exit(1)


@commands.command()
def attention(as_json: JsonFlag = False) -> None:
    """List what the scheduled re-checks found, with all that rests on it."""
    from ledger.client.refusals import finding_of

    with connect() as api:
        concerns = list(api.every("attention/"))
    lines = [
        line
        for each in concerns
        for line in (
            finding_line(finding_of(each["finding"])),
            *(f"  {subject}" for subject in (*each["claims"], *each["documents"])),
            *(f"  builds/{build}" for build in each["builds"]),
        )
    ]
    answer(concerns, lines or ["The re-checks have found nothing."], as_json=as_json)
