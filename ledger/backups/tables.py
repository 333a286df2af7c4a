"""Any model's rows as lines of JSON, which read the same on SQLite and PostgreSQL."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import Model

from ledger.backups.shapes import Table

BATCH = 500
# Django makes the first two again, and people sign in again.
LEFT_OUT = ("auth", "contenttypes", "sessions")


def kept_models(apps: Apps) -> Iterator[type[Model]]:
    for model in apps.get_models(include_auto_created=True):
        meta = model._meta
        if meta.managed and not meta.proxy and meta.app_label not in LEFT_OUT:
            yield model


def dump(model: type[Model], file: IO[bytes]) -> Table:
    fields = [field.name for field in model._meta.fields if field.concrete and not field.generated]
    count = 0
    for row in model._base_manager.order_by("pk").values_list(*fields).iterator(BATCH):
        file.write(json.dumps(row, default=_as_text).encode() + b"\n")
        count += 1
    return Table(fields=fields, rows=count)


def load(model: type[Model], table: Table, lines: Iterable[bytes]) -> None:
    """In SQL, since the ORM would give a field such as `auto_now` a new value."""
    by_name = {field.name: field for field in model._meta.fields}
    fields, quoted = [by_name[name] for name in table.fields], connection.ops.quote_name
    insert = (
        f"INSERT INTO {quoted(model._meta.db_table)}"
        f" ({', '.join(quoted(str(field.column)) for field in fields)})"
        f" VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        rows = (
            [
                field.get_db_prep_save(None if value is None else field.to_python(value), cursor.db)
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            for line in lines
        )
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(insert, batch)


def _as_text(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
