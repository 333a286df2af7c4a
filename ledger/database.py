import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

# SQLite makes a waiting writer sleep and poll. Queueing this process's threads is far quicker.
_sqlite_writer = threading.RLock()


@contextmanager
def write_transaction(*, savepoint: bool = True) -> Iterator[None]:
    """A transaction that will write. Records go through `writing`, which builds on this."""
    mutex = _sqlite_writer if connection.vendor == "sqlite" else nullcontext()
    with mutex, transaction.atomic(savepoint=savepoint):
        yield


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads that all see the same moment, and hold up no writer."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`, which on SQLite takes the write lock.
    isolation = "" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
