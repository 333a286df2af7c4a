from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet

from ledger.blobs.store import REDACTED_FILE, read_file
from ledger.findings import Refusal
from ledger.projects.models import Project
from research.git.models import Push
from research.git.repository import Repository, Unreadable
from research.git.snapshot import KnownCommit


def pushes(project: Project) -> QuerySet[Push]:
    rows = Push.objects.filter(project=project).exclude(sha256=REDACTED_FILE)
    return rows.select_related("author").order_by("seq")


def mirror_folder(project: Project) -> Path:
    return Path(settings.HOME, "mirrors", str(project.pk))


@contextmanager
def mirror(project: Project, held: Collection[Push]) -> Iterator[Repository]:
    """The project's mirror, once it has taken in each of these pushes."""
    folder = mirror_folder(project)
    with Repository(folder) if (folder / "HEAD").exists() else Repository.create(folder) as found:
        for push in held:
            if not (mark := folder / f"has-{push.sha256}").exists():
                found.restore(read_file(push.sha256, push.subject))
                found.set_refs({f"refs/heads/pushed-{push.head}": push.head})
                mark.touch()
        yield found


def known_commits(project: Project, names: Collection[str]) -> dict[str, KnownCommit]:
    """A commit is reachable if any HEAD that was sent reaches it, so no later push unsays it."""
    if not names or not (held := list(pushes(project))):
        return {}
    try:
        with mirror(project, held) as repository:
            return repository.commits_named(names, {push.head for push in held})
    except (Unreadable, Refusal):
        return {}


def code_at(project: Project, named: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
    """By (commit, path), those files that the mirror has."""
    if not named or not (held := list(pushes(project))):
        return {}
    try:
        with mirror(project, held) as repository:
            blobs = repository.resolve([f"{commit}:{path}" for commit, path in named])
            found = zip(named, blobs, strict=True)
            return {name: repository.blob(blob) for name, blob in found if blob}
    except (Unreadable, Refusal):
        return {}
