"""Django's SQLite backend, with a pool.

Under ASGI each request has a thread, and so a connection, of its own. A new connection reads the
whole schema and every trigger again, which takes longer than most requests do.
"""

import atexit
from collections import defaultdict
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

MOST_IDLE = 20

_idle: defaultdict[str, list[Connection]] = defaultdict(list)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.idle = _idle[str(conn_params["database"])]
        try:
            return self.idle.pop()
        except IndexError:
            return super().get_new_connection(conn_params)

    def _close(self) -> None:
        if self.connection.in_transaction or self.errors_occurred or len(self.idle) >= MOST_IDLE:
            self.connection.close()
        else:
            self.idle.append(self.connection)


@atexit.register
def _close_idle() -> None:
    # The last connection to close folds the write-ahead log into the database's one file.
    for idle in _idle.values():
        while idle:
            idle.pop().close()
