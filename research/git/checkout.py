"""The repository that the caller stands in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.cli import Misuse
from research.git.codes import HISTORY_UNREADABLE
from research.git.repository import Repository, Unreadable

if TYPE_CHECKING:
    from ledger.client.http import Client


def nearest_repository() -> Repository | None:
    folders = (Path.cwd(), *Path.cwd().parents)
    return next(filter(None, map(Repository.of, folders)), None)


@contextmanager
def checkout() -> Iterator[Repository]:
    try:
        if (found := nearest_repository()) is None:
            raise Unreadable("this folder is in no git repository")
        with found:
            yield found
    except Unreadable as error:
        message, fix = f"The history cannot be read: {error}.", "Run this in a whole clone."
        raise Misuse(HISTORY_UNREADABLE.on(".", message, fix=fix)) from error


def first_commit(repository: Repository, *names: str) -> str:
    """The commit of the first of these names that git knows."""
    if found := next(filter(None, repository.resolve([f"{n}^{{commit}}" for n in names])), None):
        return found
    raise Unreadable(f"git knows no commit {names[-1]}")


def sent(api: "Client", name: str = "HEAD") -> str:
    """The commit of that name, once the mirror has all that HEAD reaches."""
    with checkout() as repository:
        commit, head = first_commit(repository, name), first_commit(repository, "HEAD")
        repository.require_whole()
        held = repository.resolve([f"{push['head']}^{{commit}}" for push in api.every("mirror/")])
        excluded = "".join(f"^{each}\n" for each in held if each).encode()
        if repository.run("rev_list", "--max-count=1", head, "--stdin", given=excluded):
            bundle = repository.run(
                "bundle", "create", "-q", "-", "HEAD", "--stdin", given=excluded
            )
            api.upload("mirror/", "history.bundle", bundle, {})
    return commit
