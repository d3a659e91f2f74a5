"""Runs a plan's query over the collected tables, and finds out how far its result can be trusted."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from ..findings import Cell, Data, Result, Table
from ..plans.sql import PART, folded, quote
from ..privacy.task.shapes import kind_of_content
from ..privacy.vault.placeholders import PLACEHOLDER, kind_of, mentions
from .parsing import Parser
from .sandbox import Answer, QueryError, ask
from .tables import CELLS, PARSED, Columns, columns_of, usual_kind

CALENDAR = {"date", "time", "datetime", "julianday", "strftime", "unixepoch"}
MAX_TRIALS = 12  # values that are tried in place of those that could not be parsed
_PLAIN = (*PARSED, "n", "checked")
_FUNCTIONS = {"AMOUNT": "amount", "NUMBER": "number", "DURATION": "minutes", "DATE": "day", "TIME": "clock"}
_NAME = re.compile(r"(?P<string>'(?:[^']|'')*+')|(?:\w+\.)?`?(?P<name>[^\W\d]\w*)`?")
_SUMMED = re.compile(r"(?i)\b(?:sum|avg|total|abs|round|cast)\s*\(\s*-?$")
_ORDERED = re.compile(r"(?i)(?:\b(?:min|max)\s*\(|\border\s+by|(?<![<])[<>]=?|[-+*/])\s*$")
_COUNTED = re.compile(r"(?i)\s*(?:<(?!>)|[-+*/>]|between\b)")
_GROUPS = re.compile(r"(?i)\bgroup\s+by\b|\bdistinct\b")
_AS_TEXT = re.compile(r"(?i)(?:\|\||\blike|\b(?:text|title|heading|marks|c\d)\s*(?:[!=]?=|<>|,))\s*$")
_COMPARES = re.compile(r"(?i)(?:\blike|\bglob|=|<>|\bin\s*\((?:[^()]*,)?|\binstr\s*\([^()]*,)\s*$")


class Values(NamedTuple):
    fill: Callable[[str], str]  # gives a placeholder's value
    computed: Collection[str]  # those that a query gave, whose figures are in no locale


class Query:
    def __init__(self, sql: str, tables: Mapping[str, Table], values: Values, parser: Parser) -> None:
        """Values are bound, and never become a part of the query's text."""
        self._written, self._tables, self._given, self._parser = sql, tables, values, parser
        self._columns = {name: columns_of(table) for name, table in tables.items()}
        self._values: dict[str, Cell] = {}
        self.tokens: list[str] = []  # the placeholders that it uses
        self._sql = self._with_cells_parsed(PART.sub(self._bind, sql).strip().rstrip(";"))
        self._parsed: dict[tuple[str, str], Cell] = {}  # what the functions gave, by function and text

    def run(self) -> Result:
        answer = self._ask(self._sql, self._columns)
        self._refuse_what_is_all_null(answer)
        note, doubt = next(chain(self._passed_over(answer), self._unread(answer)), ""), ""
        if gap := next((self._tables[name].gap for name in answer.read if self._tables[name].gap), ""):
            note, doubt = f"The list may not be whole: {gap}.", f"the list may not be whole: {gap}"
        elif note and not re.search(r"(?i)\bis (?:not )?null\b", self._written):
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
        sought = [
            words
            for part in PART.finditer(self._written)
            if (words := part["string"]) and any(map(str.isalpha, words)) and not any(mentions(words))
            if _COMPARES.search(self._written[: part.start()][-200:])
        ]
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

    def _bind(self, part: re.Match[str]) -> str:
        if part["quoted"] is not None:  # SQLite would take a column that is not there for a text
            is_a_text = _COMPARES.search(part.string[: part.start()][-200:]) or part["quoted"] == ""
            return quote(part["quoted"]) if is_a_text else "`" + part["quoted"].replace("`", "") + "`"
        before, after = part.string[: part.start()][-40:], part.string[part.end() :]
        as_text = bool(_AS_TEXT.search(before)) or after.lstrip().startswith("||")
        if part["bound"] or (part["bare"] or "").startswith("<"):
            return self._parameter(f"<{part['bound'].upper()}>" if part["bound"] else part["bare"], as_text)
        text = re.sub(r":([A-Z]+_\d+)\b", r"<\1>", (part["string"] or "").replace("''", "'"))
        if not (tokens := PLACEHOLDER.findall(text)):
            return " " if part["comment"] else part[0]
        if text == tokens[0]:
            return self._parameter(text, as_text)
        first, *rest = map(quote, PLACEHOLDER.split(text))
        parts = (part for token, words in zip(tokens, rest, strict=True) for part in (self._parameter(token), words))
        return f"({' || '.join([first, *parts])})"

    def _parameter(self, token: str, as_text: bool = True) -> str:
        self.tokens.append(token)
        self._values[name := f"p{len(self._values)}"] = self._given.fill(token) if as_text else self._typed(token)
        return f":{name}"

    def _typed(self, token: str) -> Cell:
        """In SQLite any text is greater than any number, so "$5" must be bound as 5."""
        text, parser = self._given.fill(token), self._parser
        if token in self._given.computed and re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?", text):
            return float(text) if "." in text else int(text)
        readers = {
            "AMOUNT": (parser.amount, parser.number),
            "NUMBER": (parser.number,),
            "DURATION": (parser.minutes,),
            "DATE": (parser.date,),
            "TIME": (parser.time,),
        }
        own = readers.get(kind_of(token)) or readers.get(kind_of_content(text), ())
        value = next((value for read in own if (value := read(text)) is not None), text)
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def _with_cells_parsed(self, sql: str) -> str:
        """SQLite takes "$7" for 0 in a sum, and for more than "$10" in an order."""
        texts = {name: values for own in self._columns.values() for name, values in own.items() if name not in _PLAIN}

        def parsed(found: re.Match[str]) -> str:
            before, after = sql[: found.start()][-40:], sql[found.end() :][:12]
            if found["string"] or (name := folded(found["name"])) not in texts or after.lstrip().startswith("("):
                return found[0]
            is_summed = _SUMMED.search(before)
            is_ordered = is_summed or _ORDERED.search(before) or _COUNTED.match(after)
            function = _FUNCTIONS.get(usual_kind(texts[name]), "number" * bool(is_summed)) if is_ordered else ""
            return f"{function}({found[0]})" if function else found[0]

        return _NAME.sub(parsed, sql)

    def _ask(self, sql: str, columns: Mapping[str, Columns], unread: Cell = None) -> Answer:
        """`unread` takes the place of what a function cannot parse."""
        parser = self._parser
        own = {"number": parser.number, "minutes": parser.minutes, "day": parser.date, "clock": parser.time}
        own["amount"] = lambda text: parser.number(text) if (found := parser.amount(text)) is None else found

        def call(name: str, text: str) -> Cell:
            if (name, text) not in self._parsed:
                self._parsed[name, text] = own[name](text)
            return unread if self._parsed[name, text] is None else self._parsed[name, text]

        return ask(sql, columns, self._values, {name: partial(call, name) for name in own})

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
        for word in (
            re.finditer(r"(?i)\bfrom\b", self._sql) if len(answer.read) == 1 and not _GROUPS.search(self._sql) else ()
        ):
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
