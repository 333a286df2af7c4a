"""Setting Django up, for the commands that work on the server's own data."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.cli.codes import DATA_UNUSABLE, LEDGER_MISSING, LEDGER_OUTDATED
from ledger.cli.output import Misuse
from ledger.findings import Refusal
from ledger.home import data_folder


@contextmanager
def own_data(*, as_found: bool = False) -> Iterator[None]:
    """Inside this, models may be imported and used.

    The ledger is made or migrated first, unless the command must see it `as_found`.
    """
    folder, where = data_folder(), _where()
    # Asked before the settings are read, since reading them makes the folder.
    if as_found and where == str(folder) and not (folder / "ledger.sqlite3").is_file():
        raise Misuse(LEDGER_MISSING.on(where))
    with reached_data():
        from ledger import migrating

        if not as_found:
            migrating.migrate_if_behind()
        elif not migrating.has_ledger():
            raise Misuse(LEDGER_MISSING.on(where))
        elif migrating.is_behind():
            raise Misuse(LEDGER_OUTDATED.on(where))
        yield


@contextmanager
def reached_data() -> Iterator[None]:
    """Django is set up and the database answers, though it may hold no ledger."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, connections

    # Not a default: the caller's shell may be set up for some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "ledger.settings"
    try:
        django.setup()
    except (OSError, ImproperlyConfigured, ValueError) as error:
        message = f"The settings cannot be used: {error}."
        raise Misuse(DATA_UNUSABLE.on("environment", message)) from error

    from ledger import migrating

    try:
        migrating.reach_database()
        yield
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(DATA_UNUSABLE.on(_where(), f"The database failed: {cause}.")) from error
    finally:
        connections.close_all()


def _where() -> str:
    return "DATABASE_URL" if os.environ.get("DATABASE_URL") else str(data_folder())
