"""A plan's query as SQLite is given it: with its values bound, and with what SQLite would silently misread mended."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from ..findings import Cell
from ..plans.sql import PART, folded, quote
from ..privacy.task.shapes import kind_of_content
from ..privacy.vault.placeholders import PLACEHOLDER, kind_of, mentions
from .parsing import Parser
from .tables import PARSED, Columns, usual_kind

_PLAIN = (*PARSED, "n", "checked")
_FUNCTIONS = {"AMOUNT": "amount", "NUMBER": "number", "DURATION": "minutes", "DATE": "day", "TIME": "clock"}
_NAME = re.compile(r"(?P<string>'(?:[^']|'')*+')|(?:\w+\.)?`?(?P<name>[^\W\d]\w*)`?")
_SUMMED = re.compile(r"(?i)\b(?:sum|avg|total|abs|round|cast)\s*\(\s*-?$")
_ORDERED = re.compile(r"(?i)(?:\b(?:min|max)\s*\(|\border\s+by|(?<![<])[<>]=?|[-+*/])\s*$")
_COUNTED = re.compile(r"(?i)\s*(?:<(?!>)|[-+*/>]|between\b)")
_AS_TEXT = re.compile(r"(?i)(?:\|\||\blike|\b(?:text|title|heading|marks|c\d)\s*(?:[!=]?=|<>|,))\s*$")
_COMPARES = re.compile(r"(?i)(?:\blike|\bglob|=|<>|\bin\s*\((?:[^()]*,)?|\binstr\s*\([^()]*,)\s*$")


class Values(NamedTuple):
    fill: Callable[[str], str]  # gives a placeholder's value
    computed: Collection[str]  # those that a query gave, whose figures are in no locale


class Statement:
    def __init__(self, written: str, columns: Mapping[str, Columns], values: Values, parser: Parser) -> None:
        """Values are bound, and never become a part of the query's text."""
        self._written, self._columns, self._given, self._parser = written, columns, values, parser
        self.values: dict[str, Cell] = {}
        self.tokens: list[str] = []  # the placeholders that it uses
        self.sql = self._with_cells_parsed(PART.sub(self._bind, written).strip().rstrip(";"))

    @property
    def sought(self) -> list[str]:
        """The planner's own words that it looks for."""
        return [
            words
            for part in PART.finditer(self._written)
            if (words := part["string"]) and any(map(str.isalpha, words)) and not any(mentions(words))
            if _COMPARES.search(self._written[: part.start()][-200:])
        ]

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
        self.values[name := f"p{len(self.values)}"] = self._given.fill(token) if as_text else self._typed(token)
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
