import pytest
from django.db.utils import ConnectionHandler


@pytest.fixture
def database(tmp_path, django_db_blocker):
    described = {"ENGINE": "ledger.sqlite", "NAME": tmp_path / "pooled.sqlite3"}
    with django_db_blocker.unblock():
        yield ConnectionHandler({"default": described})["default"]


def test_a_connection_is_used_again_unless_it_was_left_in_a_transaction(database):
    database.cursor().execute("CREATE TABLE plots (name)")
    first = database.connection
    database.close()

    database.cursor().execute("BEGIN")
    assert database.connection is first
    database.cursor().execute("INSERT INTO plots VALUES ('A')")
    database.close()

    assert database.cursor().execute("SELECT * FROM plots").fetchall() == []
    assert database.connection is not first
