"""A git history as values. Ancestry decides what came first; dates never do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Change:
    """A path's blob before and after a commit. None is a file that is not there."""

    path: str
    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    # For a merge, only what differs from every parent.
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class KnownCommit:
    """A commit that git has, as the rules ask about it."""

    reachable: bool
    touched: tuple[str, ...] = ()


@dataclass(frozen=True)
class History:
    # Parents before their children.
    commits: Sequence[Commit] = ()
    head: str | None = None

    def precedes(self, earlier: str, later: str) -> bool:
        """Strictly: a commit does not precede itself."""
        chain, position, _ = self._chains[earlier]
        later_chain, later_position, reach = self._chains[later]
        if chain == later_chain:
            return position < later_position
        return position <= reach.get(chain, -1)

    def in_head(self, commit: str) -> bool:
        return self.head is not None and (commit == self.head or self.precedes(commit, self.head))

    def position(self, commit: str) -> int:
        """Its place in `commits`."""
        return self._positions[commit]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {commit.id: number for number, commit in enumerate(self.commits)}

    @cached_property
    def _chains(self) -> dict[str, tuple[int, int, dict[int, int]]]:
        """Each commit's chain of first parents, its place there, and how far it reaches in others.

        A straight run of commits shares one mapping, so a long history costs little memory.
        """
        placed: dict[str, tuple[int, int, dict[int, int]]] = {}
        tips: list[str] = []
        for commit in self.commits:
            parents = [placed[parent] for parent in commit.parents]
            if parents and tips[parents[0][0]] == commit.parents[0]:
                chain, position, reach = parents.pop(0)
                tips[chain], position = commit.id, position + 1
            else:
                chain, position, reach = len(tips), 0, {}
                tips.append(commit.id)
            reach = dict(reach) if parents else reach
            for parent_chain, parent_position, further in parents:
                for other, far in (*further.items(), (parent_chain, parent_position)):
                    reach[other] = max(far, reach.get(other, -1))
            placed[commit.id] = chain, position, reach
        return placed
