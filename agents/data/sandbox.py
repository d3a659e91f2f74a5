"""A throw-away SQLite database in memory, in which a query can only read, and only for a moment."""

import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import NamedTuple

import psutil

from ..findings import Cell
from ..plans.sql import folded
from .tables import PARSED, Columns

MAX_SECONDS = 2.0
MAX_ROWS = 1000  # of a result
MAX_LENGTH = 200_000  # bytes of one value, and of a whole result
MAX_MEMORY = 200_000_000  # bytes


class QueryError(Exception):
    """Its message holds no value, so the planner may have it."""


class Answer(NamedTuple):
    columns: list[str]
    rows: list[list[Cell]]
    read: dict[str, set[str]]  # the columns that it used, by table
    functions: set[str]


def ask(
    query: str,
    tables: Mapping[str, Columns],
    values: Mapping[str, Cell],
    functions: Mapping[str, Callable[[str], Cell]],
) -> Answer:
    read: dict[str, set[str]] = {}
    called: set[str] = set()

    def authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ and folded(first or "") in tables:
            read.setdefault(folded(first or ""), set()).add(folded(second or ""))
        elif action == sqlite3.SQLITE_FUNCTION:
            called.add((second or "").lower())
        reads = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
        return sqlite3.SQLITE_OK if action in reads else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.executescript("pragma temp_store = memory")
        for name, columns in tables.items():
            if name.startswith("sqlite_"):
                raise QueryError(f"SQLite keeps the name {name} for itself; collect it under another")
            _load(database, name, columns)
        for name, parse in functions.items():
            database.create_function(name, 1, lambda text, parse=parse: parse(text) if isinstance(text, str) else text)
        database.executescript("pragma query_only = on")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_LENGTH)
        database.set_authorizer(authorize)
        try:  # compiled apart and with no values, as only then can an error quote nothing but the query
            database.execute(f"explain {query}", dict.fromkeys(values))
        except (sqlite3.Error, ValueError) as error:
            raise QueryError(f"the query must be one SELECT that SQLite accepts: {error}") from None
        columns, rows = _run(database, query, values)
    return Answer(columns, rows, read, called)


def _load(database: sqlite3.Connection, name: str, columns: Columns) -> None:
    """The names are plain words, since a plan allows no others."""
    kinds = PARSED | {"n": "integer", "checked": "integer"}
    declared = ", ".join(f'"{column}" {kinds.get(column, "text collate nocase")}' for column in columns)
    database.execute(f'create table "{name}" ({declared})')
    slots = ", ".join("?" * len(columns))
    database.executemany(f'insert into "{name}" values ({slots})', zip(*columns.values(), strict=True))


def _run(database: sqlite3.Connection, query: str, values: Mapping[str, Cell]) -> tuple[list[str], list[list[Cell]]]:
    process = psutil.Process()
    deadline, ceiling = time.monotonic() + MAX_SECONDS, process.memory_info().rss + MAX_MEMORY
    database.set_progress_handler(lambda: time.monotonic() > deadline or process.memory_info().rss > ceiling, 2000)
    rows, size = [], 0
    try:
        cursor = database.execute(query, values)
        for row in cursor:
            rows.append([*map(_plain, row)])
            if len(rows) > MAX_ROWS or (size := size + len(str(row))) > MAX_LENGTH:
                raise QueryError(f"a result may have at most {MAX_ROWS:,} rows and {MAX_LENGTH:,} characters")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_INTERRUPT":
            raise QueryError(f"a query may take {MAX_SECONDS:g} seconds and {MAX_MEMORY // 10**6} MB at most") from None
        raise QueryError("the query failed on the data") from None
    return [column[0] for column in cursor.description], rows


def _plain(value: Cell | bytes) -> Cell:
    """0.1 + 0.2 is 0.3, and 3.0 is 3."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float):
        value = float(f"{value:.13g}") if abs(value) > 1e-9 else 0.0
        return int(value) if value.is_integer() else value if abs(value) < float("inf") else None
    return value
