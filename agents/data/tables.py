"""A collected list as the columns that a query sees, and what the planner is told of them."""

from collections import Counter
from collections.abc import Callable

from ..findings import Cell, Table
from ..plans.sql import folded
from ..privacy.task.shapes import kind_of_content

PARSED = {"number": "numeric", "amount": "numeric", "minutes": "numeric", "date": "text", "time": "text"}
MAX_CELLS = 8
CELLS = [f"c{number}" for number in range(1, MAX_CELLS + 1)]
MAX_MARKS = 8

Columns = dict[str, list[Cell]]


def columns_of(table: Table) -> Columns:
    rows = table.rows
    columns: Columns = {"n": [*range(1, len(rows) + 1)], "marks": [" | ".join(row.marks) for row in rows]}
    columns |= {name: [getattr(row, name) for row in rows] for name in ("text", "title", "heading", "checked", *PARSED)}
    for at, name in enumerate(CELLS):
        columns[name] = [row.cells[at] if at < len(row.cells) else None for row in rows]
    for name in dict.fromkeys(name for row in rows for name in row.details):
        columns[folded(name)] = [row.details.get(name) for row in rows]
    return columns


def usual_kind(values: list[Cell]) -> str:
    kinds = Counter(kind_of_content(str(value)) for value in values[:200] if value not in (None, ""))
    return max(kinds, key=kinds.__getitem__, default="TEXT")


def schema_of(table: Table, is_wording: Callable[[str], bool]) -> str:
    """Which columns are filled, and with what kind of value. Of the rows' texts it has only the names of controls."""
    if not table.rows:
        return f"Table {table.name} has no rows."
    columns, told = columns_of(table), []
    for name, values in columns.items():
        filled = [value for value in values if value not in (None, "")]
        if not filled or name in ("n", "text", "title"):
            continue
        notes = ["in some rows"] * (len(filled) < len(values))
        if name == "amount":
            notes.append("signed" if any(row.amount and row.amount < 0 for row in table.rows) else "never negative")
        elif name == "marks":
            marks = Counter(mark for row in table.rows for mark in row.marks if mark not in row.text)
            notes += sorted(mark for mark, count in marks.items() if count > 1 and is_wording(mark))[:MAX_MARKS]
        elif name not in (*PARSED, "checked"):
            notes.insert(0, usual_kind(values).lower())
        told.append(name + f" ({', '.join(notes)})" * bool(notes))
    gap = f" It may not be whole: {table.gap}." * bool(table.gap)
    return f"Table {table.name} has n, text, title, {', '.join(told)}. Other columns are null.{gap}"
