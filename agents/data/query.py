"""Runs a plan's query over the collected tables, and finds out how far its result can be trusted."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain

from ..findings import Cell, Data, Result, Table
from ..plans.sql import folded
from .parsing import Parser
from .sandbox import Answer, QueryError, ask
from .statement import Statement, Values
from .tables import CELLS, PARSED, Columns, columns_of

CALENDAR = {"date", "time", "datetime", "julianday", "strftime", "unixepoch"}
MAX_TRIALS = 12  # values that are tried in place of those that could not be parsed
_GROUPS = re.compile(r"(?i)\bgroup\s+by\b|\bdistinct\b")


class Query:
    def __init__(self, sql: str, tables: Mapping[str, Table], values: Values, parser: Parser) -> None:
        self._tables, self._parser = tables, parser
        self._columns = {name: columns_of(table) for name, table in tables.items()}
        self._statement = Statement(sql, self._columns, values, parser)
        self._sql, self.tokens = self._statement.sql, self._statement.tokens
        self._parsed: dict[tuple[str, str], Cell] = {}  # what the functions gave, by function and text

    def run(self) -> Result:
        answer = self._ask(self._sql, self._columns)
        self._refuse_what_is_all_null(answer)
        note, doubt = next(chain(self._passed_over(answer), self._unread(answer)), ""), ""
        if gap := next((self._tables[name].gap for name in answer.read if self._tables[name].gap), ""):
            note, doubt = f"The list may not be whole: {gap}.", f"the list may not be whole: {gap}"
        elif note and not re.search(r"(?i)\bis (?:not )?null\b", self._sql):
            doubt = "it passed over rows that could not be parsed"
        return Result(
            columns=answer.columns,
            rows=answer.rows,
            sources=self._sources(answer),
            tables=[*answer.read],
            grounded=bool(answer.read or answer.functions & CALENDAR),
            doubt=doubt,
            note=note,
        )

    def unmatched(self, result: Result) -> list[str]:
        """The planner's own words that the query looks for, if no row has any of them."""
        columns = (column for name in result.tables for column in self._columns[name].values())
        shown = "\n".join(str(value) for column in columns for value in column).casefold()
        sought = self._statement.sought
        is_found = any(max(re.split(r"[%_*]", words), key=len).casefold() in shown for words in sought)
        return sought if shown and not is_found else []

    def mixes_signs(self, result: Result) -> bool:
        """Whether it adds up both money that came in and money that went out."""
        if not re.search(r"(?i)\b(?:sum|total|avg)\s*\([^;]*\bamount\b", self._sql):
            return False

        def depends_on(sign: int) -> bool:
            def doubled(amount: Cell) -> Cell:
                return 2 * amount if isinstance(amount, float) and amount * sign > 0 else amount

            columns = {name: own | {"amount": [*map(doubled, own["amount"])]} for name, own in self._columns.items()}
            return self._ask(self._sql, columns).rows != result.rows

        return depends_on(1) and depends_on(-1) and not re.search(r"(?i)\bamount\s*[<>]", self._sql)

    def _ask(self, sql: str, columns: Mapping[str, Columns], unread: Cell = None) -> Answer:
        """`unread` takes the place of what a function cannot parse."""
        parser = self._parser
        own = {"number": parser.number, "minutes": parser.minutes, "day": parser.date, "clock": parser.time}
        own["amount"] = lambda text: parser.number(text) if (found := parser.amount(text)) is None else found

        def call(name: str, text: str) -> Cell:
            if (name, text) not in self._parsed:
                self._parsed[name, text] = own[name](text)
            return unread if self._parsed[name, text] is None else self._parsed[name, text]

        return ask(sql, columns, self._statement.values, {name: partial(call, name) for name in own})

    def _refuse_what_is_all_null(self, answer: Answer) -> None:
        has_fallback = re.search(r"(?i)coalesce|ifnull", self._sql)
        for name, column in self._used(answer, [*PARSED, "checked", *([] if has_fallback else CELLS)]):
            if self._tables[name].rows and all(value is None for value in self._columns[name][column]):
                raise QueryError(f"{column} is null in every row of {name}")
        for function in [] if has_fallback else {name for name, _ in self._parsed}:
            if all(value is None for (name, _), value in self._parsed.items() if name == function):
                raise QueryError(f"{function}() could read none of its texts")

    def _unread(self, answer: Answer) -> Iterator[str]:
        given = [*self._parsed.values()]
        trials = [1e9, -1e9, *[value for value in given if isinstance(value, str)][:MAX_TRIALS]] * (None in given)
        if any(self._ask(self._sql, self._columns, trial).rows != answer.rows for trial in trials):
            yield "Some texts could not be read as values, and were passed over."

    def _used(self, answer: Answer, among: list[str]) -> list[tuple[str, str]]:
        """`select *` reads every column, and asks for none."""
        named = set(re.findall(r"\w+", folded(self._sql)))
        return [(name, one) for name, used in answer.read.items() for one in among if one in used & named]

    def _passed_over(self, answer: Answer) -> Iterator[str]:
        """Rows that could not be parsed matter only if some value in their place would change the result."""
        for name, column in self._used(answer, [*PARSED]):
            values = self._columns[name][column]
            known: list[Cell] = [*dict.fromkeys(value for value in values if value is not None)]
            trials = [1e9, -1e9] * (PARSED[column] == "numeric") + known[:: len(known) // MAX_TRIALS + 1] + known[-1:]
            for trial in trials if None in values else []:
                filled = self._columns[name] | {column: [trial if value is None else value for value in values]}
                if self._ask(self._sql, self._columns | {name: filled}).rows != answer.rows:
                    rows = "1 row was" if values.count(None) == 1 else f"{values.count(None)} rows were"
                    yield f"{rows} passed over, as no {column} could be read there."
                    break

    def _sources(self, answer: Answer) -> list[int]:
        """Found by asking for `n` as well, so that one of two rows with the same title is not taken for the other."""
        if len(answer.read) != 1 or _GROUPS.search(self._sql):
            return []
        for word in re.finditer(r"(?i)\bfrom\b", self._sql):
            with suppress(QueryError):
                rows = self._ask(f"{self._sql[: word.start()]}, n {self._sql[word.start() :]}", self._columns).rows
                if [row[:-1] for row in rows] == answer.rows and all(isinstance(row[-1], int) for row in rows):
                    return [int(row[-1] or 0) for row in rows]
        return []


def text_of(result: Result) -> str:
    """One value as it is, a list with commas, and a table line by line."""
    lines = [" | ".join("" if cell is None else str(cell) for cell in row) for row in result.rows]
    return ("\n" if len(result.columns) > 1 else ", ").join(lines)


def data_of(result: Result) -> Data:
    if len(result.columns) > 1:
        names = [name + f" {at + 1}" * (name in result.columns[:at]) for at, name in enumerate(result.columns)]
        return [dict(zip(names, row, strict=True)) for row in result.rows]
    return result.rows[0][0] if len(result.rows) == 1 else [row[0] for row in result.rows]
