"""A backup is a ZIP of `backup.json`, `tables/<model>.jsonl`, `files/` and `keys/`."""

from datetime import datetime
from typing import Literal

from ledger.log.shapes import Sha256
from ledger.shapes import Reply, Slug

CONTENTS = "backup.json"


class Table(Reply):
    fields: list[str]
    """What each value of a row is."""
    rows: int


class Contents(Reply):
    v: Literal[1] = 1
    taken_at: datetime
    migrations: list[tuple[str, str]]
    """The last migration of each app, which says what the tables looked like."""
    tables: dict[str, Table]
    files: list[Sha256]
    keys: list[Slug]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def table_path(label: str) -> str:
    return f"tables/{label}.jsonl"
