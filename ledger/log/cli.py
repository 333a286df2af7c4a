from typing import Annotated

from typer import Argument, Exit, Typer

from ledger.cli import JsonFlag, answer, finding_line, group, own_data
from ledger.client import connect

commands = Typer()
admin = group(commands, "admin")
log = group(commands, "log", "Hold the server to what its log has said.")


@log.command()
def checkpoint(as_json: JsonFlag = False) -> None:
    """Print the signed checkpoint, having seen that it extends the last one seen here."""
    with connect() as api:
        proof = api.look()
    value = {"checkpoint": proof.checkpoint, "key": proof.key}
    answer(value, proof.checkpoint.splitlines(), as_json=as_json)


@log.command()
def prove(
    seq: Annotated[int, Argument(min=1, help="The entry's number.")], as_json: JsonFlag = False
) -> None:
    """Check that the log holds an entry, and print the proof (c2sp.org/tlog-proof)."""
    with connect() as api:
        included = api.included(seq)
    answer(included, included.as_text().splitlines(), as_json=as_json)


@log.command()
def forget(as_json: JsonFlag = False) -> None:
    """Trust this server's log afresh, after a restore or a reinstall that you know of."""
    with connect() as api:
        moved = api.forget()
    line = f"The checkpoint is set aside as {moved}." if moved else "No checkpoint was kept."
    answer({"set_aside": moved}, [line], as_json=as_json)


@admin.command()
def audit(as_json: JsonFlag = False) -> None:
    """Recompute each project's log, and hold every row and file against it."""
    # Migrating would put missing triggers back, and so hide that they were gone.
    with own_data(as_found=True):
        from ledger.log.audit import audit_project, guard_findings, lost_project_findings
        from ledger.projects.models import Project

        findings = [*guard_findings(), *lost_project_findings()]
        reports = [audit_project(project) for project in Project.objects.order_by("slug")]
    findings += [finding for report in reports for finding in report.findings]
    errors = sum(finding.is_error for finding in findings)
    lines = [
        *(f"{r.project}: {r.entries} entries, {r.files} files, root {r.root}" for r in reports),
        *map(finding_line, findings),
        f"Differences from the log: {errors}." if errors else "Nothing differs from the log.",
    ]
    answer({"ok": not errors, "projects": reports, "findings": findings}, lines, as_json=as_json)
    if errors:
        raise Exit(1)
