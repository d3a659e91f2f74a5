"""A step in plain words, for a person. The planner is told `Step.summary`, in its own terms."""

import re

from ...agents.plans import Step, sql

TAKEN = {"own": "its own text", "beside": "the value beside it", "latest": "the latest of them"}
AGGREGATES = {
    "sum": "add up", "total": "add up", "avg": "average", "min": "find the lowest", "max": "find the highest",
}  # fmt: skip


def in_words(step: Step) -> str:
    target = step.target and step.target.say
    match step.action:
        case "collect":
            details = f", and open each row for {', '.join(step.details)}" * bool(step.details)
            return f"collect {target or 'the list'} into the table “{step.table}”{details}"
        case "compute":
            return _computation(_outline(step.sql))
        case "each":
            source = _source(_outline(step.sql))
            return "repeat for each item" + f" from {source}" * bool(source)
        case "append":
            return f'add "{step.text}" to the end of {target or "the text"}'
        case "notifications":
            return "open the notifications"
        case "read" if step.target and step.target.take:
            return f"{step.summary} ({TAKEN[step.target.take]})"
    return step.summary


def condition_in_words(step: Step) -> str:
    source = _source(_outline(step.condition), narrowed="")
    return "a condition" + f" on {source}" * bool(source) + " holds"


def _outline(query: str | None) -> str:
    """A query without its literals and comments, whose words would pass for its own."""
    return sql.PART.sub(lambda part: " " if part["comment"] else "?", query or "")


def _source(outline: str, narrowed: str = "some rows of ") -> str:
    tables = dict.fromkeys(re.findall(r"(?i)\b(?:from|join)\s+(\w+)", outline))
    own = re.findall(r"(?i)(\w+)\s*(?:\([^()]*\))?\s+as\s*\(", outline)  # of a `with`
    names = " and ".join(f"“{name}”" for name in tables if name not in own)
    return names and narrowed * bool(re.search(r"(?i)\b(?:where|limit|having)\b", outline)) + names


def _computation(outline: str) -> str:
    """Only a plain query is named for what it does."""
    source = _source(outline)
    chosen = re.fullmatch(r"(?is)\s*select\s(.*?)\sfrom\s(?!.*\b(?:select|group)\b).*", outline)
    columns = chosen[1].strip().lower() if chosen and source else ""
    calls = re.findall(rf"\b(count|{'|'.join(AGGREGATES)})\s*\(", columns)
    if re.fullmatch(r"count\(\*\)(?: as \w+)?", columns):
        return f"count {source}" if source.startswith("some") else f"count the rows of {source}"
    if (
        len(calls) == 1
        and calls[0] in AGGREGATES
        and (of := re.search(rf"{calls[0]}\s*\(-?(\w+)\)(?!\s*[-+*/<>=])", columns))
    ):
        return f"{AGGREGATES[calls[0]]} “{of[1]}” in {source}"
    if re.fullmatch(r"\w+(?:, ?\w+)*", columns):
        return f"look up {', '.join(f'“{name.strip()}”' for name in columns.split(','))} in {source}"
    return "work out a result" + f" from {source}" * bool(source)
