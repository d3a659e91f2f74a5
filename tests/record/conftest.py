import sqlite3
from contextlib import closing

import pytest
from ecoagent.db.store import Store


@pytest.fixture
def store(data_dir):
    with closing(Store(data_dir)) as store:
        yield store


@pytest.fixture
def sql(store):
    """Runs a statement as someone with an SQLite shell would."""
    with closing(sqlite3.connect(store.database.path, isolation_level=None)) as connection:
        yield lambda *statement: connection.execute(*statement).fetchall()


@pytest.fixture
def on_disk(data_dir):
    return lambda: b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())
