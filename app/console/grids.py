"""Collected tables, results and answers as rows and columns to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...agents.data.query import text_of
from ...agents.data.tables import CELLS, MAX_CELLS, PARSED, columns_of
from ...agents.events import RunEnded
from ...agents.findings import Cell, Result, Table


@dataclass
class Column:
    name: str  # as a query knows it
    cells: list[str]
    kind: Literal["words", "figure", "raw"]  # raw: as the screen had it, beside what was parsed from it


@dataclass
class Answer:
    before: str
    result: Result | None = None
    after: str = ""


def table_columns(table: Table, limit: int | None = None) -> list[Column]:
    """Those that are filled in the first `limit` rows. One that only repeats the title or the amount is left out."""
    rows = table.rows[:limit]
    columns = columns_of(table.model_copy(update={"rows": rows}))
    details = dict.fromkeys(name.lower() for row in rows for name in row.details)
    cells = ["text"] if any(len(row.cells) > MAX_CELLS for row in rows) else CELLS
    raw = [*(name for name in cells if columns[name] != columns["title"]), "heading", "marks"]
    parsed = [name for name in sorted(PARSED) if name != "number" or columns[name] != columns["amount"]]
    names = dict.fromkeys(["n", "title", *parsed, "checked", *details, *raw])
    return [
        _column(name, columns[name], name in raw and name not in details)
        for name in names
        if any(cell not in (None, "") for cell in columns[name])
    ]


def result_columns(result: Result, limit: int | None = None) -> list[Column]:
    return [_column(name, [row[at] for row in result.rows[:limit]]) for at, name in enumerate(result.columns)]


def answer_parts(ended: RunEnded) -> Answer:
    """An answer's words around the list or table that it quotes."""
    text, data = ended.answer or "", ended.data
    if not (isinstance(data, list) and data):
        return Answer(text)
    records = [row if isinstance(row, dict) else {"": row} for row in data]
    result = Result(columns=[*records[0]], rows=[[*record.values()] for record in records])
    before, quoted, after = text.partition(text_of(result))
    return Answer(before.strip(), result, after.lstrip(". ")) if quoted else Answer(text)


def _column(name: str, cells: Sequence[Cell], raw: bool = False) -> Column:
    figures = [cell for cell in cells if isinstance(cell, int | float) and not isinstance(cell, bool)]
    has_cents = any(figure % 1 for figure in figures) and all(round(figure, 2) == figure for figure in figures)
    is_numeric = len(figures) == sum(cell is not None for cell in cells)
    shown = [_shown(cell, has_cents) for cell in cells]
    return Column(name, shown, "raw" if raw else "figure" if is_numeric else "words")


def _shown(cell: Cell, has_cents: bool) -> str:
    match cell:
        case None:
            return "–"
        case bool():
            return "✓ yes" if cell else "no"
        case int() | float():
            return f"{cell:.2f}" if has_cents else str(cell).removesuffix(".0")
    return cell
