"""Triggers by which the database itself refuses to change or lose what was recorded.

They are installed after migrations and not by them, because SQLite silently drops a table's
triggers whenever a migration rebuilds it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.core import checks
from django.db import connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from ledger.canonical import sha256
from ledger.log.models import Entry, Payload, Redaction
from ledger.models import Logged, Part

PREFIX = "guard_"


@dataclass(frozen=True)
class Guard:
    """What may happen to the rows of one table."""

    model: type[models.Model]
    blanks: Mapping[str, Any] = field(default_factory=dict)
    subject_column: str = "id"
    seq_column: str = "last_seq"
    revisable: bool = False

    @property
    def table(self) -> str:
        return self.model._meta.db_table

    def allowed_update(self, vendor: str) -> str:
        """SQL that is true of an UPDATE that may go ahead."""
        ways = ["1 = 0"]
        if self.revisable:
            ways.append("(NEW.id = OLD.id AND NEW.last_seq > OLD.last_seq)")
        if self.blanks:
            ways.append(f"({self._only_blanks(vendor)} AND {self._redaction_names_row()})")
        return " OR ".join(ways)

    def _only_blanks(self, vendor: str) -> str:
        same = "IS" if vendor == "sqlite" else "IS NOT DISTINCT FROM"
        tests = []
        for each in self.model._meta.fields:
            test = f'NEW."{each.column}" {same} OLD."{each.column}"'
            if each.name in self.blanks:
                blank = _literal(self.blanks[each.name], vendor)
                test = f'({test} OR NEW."{each.column}" {same} {blank})'
            tests.append(test)
        return " AND ".join(tests)

    def _redaction_names_row(self) -> str:
        return (
            f"EXISTS (SELECT 1 FROM {Redaction._meta.db_table} redaction"
            f" JOIN {Entry._meta.db_table} entry ON entry.subject = redaction.id"
            f' WHERE redaction.target = OLD."{self.subject_column}"'
            f' AND redaction.through_seq >= OLD."{self.seq_column}")'
        )


def _literal(blank: Any, vendor: str) -> str:
    if isinstance(blank, bytes):
        return "x''" if vendor == "sqlite" else "''"
    return f"'{blank if isinstance(blank, str) else json.dumps(blank)}'"


def guards() -> Iterator[Guard]:
    yield Guard(Entry)
    yield Guard(Payload, Payload.blanks(), "subject", "seq")
    for model in apps.get_models():
        if issubclass(model, Logged):
            yield Guard(model, model.blanks(), revisable=model.revisable)
            yield Guard(model.history.model, model.blanks())
        elif issubclass(model, Part):
            yield Guard(model, model.blanks(), f"{model.owner_field}_id", "seq")


def _sqlite_triggers(guard: Guard) -> Iterator[str]:
    refuse = f"BEGIN SELECT RAISE(ABORT, '{guard.table} is append-only'); END"
    allowed = guard.allowed_update("sqlite")
    yield f"CREATE TRIGGER {{name}} BEFORE UPDATE ON {guard.table} WHEN NOT ({allowed}) {refuse}"
    yield f"CREATE TRIGGER {{name}} BEFORE DELETE ON {guard.table} {refuse}"


def _postgresql_triggers(guard: Guard) -> Iterator[str]:
    for events, each, allowed in (
        ("UPDATE", "ROW", guard.allowed_update("postgresql")),
        ("DELETE OR TRUNCATE", "STATEMENT", "FALSE"),
    ):
        yield (
            "CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            f" IF {allowed} THEN RETURN NEW; END IF;"
            f" RAISE restrict_violation USING MESSAGE = '{guard.table} is append-only'; END $$;"
            f" CREATE OR REPLACE TRIGGER {{name}} BEFORE {events} ON {guard.table}"
            f" FOR EACH {each} EXECUTE FUNCTION {{name}}()"
        )


def _wanted(connection: BaseDatabaseWrapper) -> dict[str, tuple[str, str]]:
    """Each trigger's table and SQL. Its name is a hash of the SQL, so an outdated one shows."""
    triggers = _sqlite_triggers if connection.vendor == "sqlite" else _postgresql_triggers
    tables = set(connection.introspection.table_names())
    return {
        (name := PREFIX + sha256(sql.encode())[:24]): (guard.table, sql.replace("{name}", name))
        for guard in guards()
        if guard.table in tables
        for sql in triggers(guard)
    }


def _installed(connection: BaseDatabaseWrapper) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger'"
            if connection.vendor == "sqlite"
            else "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
        )
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def _drop(connection: BaseDatabaseWrapper, names: set[str]) -> None:
    drop = "DROP TRIGGER {}" if connection.vendor == "sqlite" else "DROP FUNCTION {} CASCADE"
    with connection.cursor() as cursor:
        for name in names:
            cursor.execute(drop.format(name))


def install(connection: BaseDatabaseWrapper) -> None:
    wanted, installed = _wanted(connection), _installed(connection)
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        _drop(connection, installed - wanted.keys())
        for name in wanted.keys() - installed:
            cursor.execute(wanted[name][1])


def lift(connection: BaseDatabaseWrapper) -> None:
    with transaction.atomic(connection.alias):
        _drop(connection, _installed(connection))


def unguarded_tables(connection: BaseDatabaseWrapper) -> list[str]:
    wanted = _wanted(connection)
    return sorted({wanted[name][0] for name in wanted.keys() - _installed(connection)})


def lift_for_migrations(*, using: str, plan: Sequence[Any] = (), **signal: Any) -> None:
    # SQLite cannot rebuild a table that another table's trigger names.
    if plan:
        lift(connections[using])


def install_after_migrations(*, using: str, **signal: Any) -> None:
    install(connections[using])


def check_installed(*, databases: Sequence[str] | None = None, **options: Any) -> list[Any]:
    return [
        checks.Warning(
            f"No trigger protects {', '.join(tables)}.",
            hint="Run `manage.py migrate`, then `claimledger admin audit`.",
            id="ledger.W001",
        )
        for alias in databases or ()
        if (tables := unguarded_tables(connections[alias]))
    ]
