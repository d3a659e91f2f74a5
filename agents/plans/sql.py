"""The literals of a query. They are all of it that can hold a value, so they are all that is masked or filled in."""

import re
from collections.abc import Callable

PART = re.compile(
    r"""'(?P<string>(?:[^']|'')*+)'|"(?P<quoted>(?:[^"]|"")*+)"|(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z))"""
    r"|(?P<bare><[A-Z][A-Z_]*_\d+>|(?<![\w.])\d+(?:\.\d+)?(?![\w.]))|:(?P<bound>[A-Za-z]+_\d+)\b",
    re.DOTALL,
)


def rewrite(query: str, change: Callable[[str], str]) -> str:
    """Whatever `change` returns stays a literal. Comments go, since they could hold anything."""

    def literal(part: re.Match[str]) -> str:
        if part["comment"]:
            return " "
        if part["bound"]:
            return part[0]
        old = part["bare"] or part[0][1:-1].replace(2 * part[0][0], part[0][0])
        new = "%".join(words and change(words) for words in old.split("%"))  # a pattern's signs are no part of a value
        if new == old:
            return part[0]
        return new if part["bare"] and (found := PART.fullmatch(new)) and found["bare"] else quote(new)

    return PART.sub(literal, query)


def bracketed(query: str) -> str:
    """The same query, with each :TEXT_1 spelled as <TEXT_1>."""

    def spelled(part: re.Match[str]) -> str:
        return f"<{part['bound'].upper()}>" if part["bound"] else re.sub(r":([A-Z]+_\d+)\b", r"<\1>", part[0])

    return PART.sub(spelled, query)


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def folded(name: str) -> str:
    """SQLite tells the cases of letters apart, except in ASCII."""
    return name.encode().lower().decode()
