"""Reads a plan out of a model's reply or a file, or says where it is wrong and why."""

import json
import re
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...device.errors import UserError
from .model import Plan
from .routine import Routine

MAX_SIZE = 1_000_000  # characters
MAX_DEPTH = 32

_THINKING = "think|thinking|thought|reasoning"
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)'
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# In prose: a thinking block, a closing tag on its own, or the start of JSON.
_IN_PROSE = re.compile(
    rf"(?P<block><(?P<tag>{_THINKING})>.*?(?:</(?P=tag)>|\Z))|(?P<closing></(?:{_THINKING})>)"
    r"""|(?:\[\s*+)?\{\s*+(?://|/\*|["'“][^\n"'”]{1,80}+["'”]\s*+:)""",
    re.IGNORECASE | re.DOTALL,
)
_IN_JSON = re.compile(rf"{_STRING}|{_COMMENT}|[\[\]{{}}]|(?P<closing></(?:{_THINKING})>)", re.IGNORECASE | re.DOTALL)
_COMMENTS = re.compile(rf"({_STRING})|{_COMMENT}|[\u00a0\u3000\ufeff]", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
# So that 7.50 is typed as "7.50".
_NUMBERS_AS_WRITTEN: dict[str, Any] = {"parse_float": str, "parse_int": str, "parse_constant": str}

M = TypeVar("M", Plan, Routine)


class PlanError(UserError):
    """Its message names the line, or the goal and step, and the cause."""


class Span(NamedTuple):
    start: int
    end: int
    closed: bool


def read_plan(text: str) -> Plan:
    return _validated(Plan, _data_in(text))


def read_plan_file(path: str | Path) -> Plan:
    return _read_file(Plan, Path(path))


def read_routine_file(path: str | Path) -> Routine:
    return _read_file(Routine, Path(path))


def explain(error: ValidationError) -> str:
    problems = [_problem(details) for details in error.errors()]
    return " ".join(problems[:3]) + (f" There are {len(problems) - 3} more faults." if len(problems) > 3 else "")


def refuse_added(plan: Plan, after: int = 0) -> None:
    """Past its first `after` steps, a plan may hold nothing that is the device's to add."""
    steps = ((g, s, step) for g, goal in enumerate(plan.goals, 1) for s, step in enumerate(goal.steps, 1))
    for goal, number, step in islice(steps, after, None):
        if any(one.is_added for one in (step, *step.steps)):
            raise PlanError(
                f'Goal {goal}, step {number}: "item" and "tally" are added by the device while an "each" runs. '
                'Leave such steps out, and give only the "each" with its "steps".'
            )


def _read_file(model: type[M], path: Path) -> M:
    try:
        with path.open("rb") as file:
            content = file.read(4 * MAX_SIZE + 8)
        data = _data_in(content.decode(json.detect_encoding(content)))
        if model is Routine and isinstance(data, dict):
            data = {key.lower(): value for key, value in data.items()}
        return _validated(model, data)
    except OSError as error:
        raise PlanError(f"{path} cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PlanError(f"{path.name}: Line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    except PlanError as error:
        raise PlanError(f"{path.name}: {error}") from None


def _validated(model: type[M], data: Any) -> M:
    try:
        read = model.model_validate(data)
    except ValidationError as error:
        raise PlanError(explain(error)) from None
    refuse_added(read.plan if isinstance(read, Routine) else read)
    return read


def _data_in(text: str) -> Any:
    if len(text) > MAX_SIZE:
        raise PlanError(f"A plan may have at most {MAX_SIZE:,} characters. Split the task into smaller plans.")
    text = re.sub(r"\r\n?", "\n", text)
    spans = _spans(text)
    if not spans and ("{" not in text or _IN_PROSE.search(text)):
        raise PlanError('There is no plan in it. Give one JSON object with "goals", each with its "steps".')
    spans = spans or [Span(text.index("{"), len(text), closed=True)]

    def has(span: Span, keys: str) -> bool:
        return bool(re.search(rf"""["'](?:{keys})["']\s*+:""", text[span.start : span.end], re.IGNORECASE))

    last = spans[-1]
    if not last.closed and (len(spans) == 1 or has(last, "thought|goals?|steps|action")):
        _parse(text, last)
    plans = [span for span in spans if has(span, "steps") and has(span, "action")]
    first, *others = plans or [max(spans, key=lambda span: span.end - span.start)]
    data = _parse(text, first)
    if re.compile(r'\s*+(?:\]|,\s*+["{])').match(text, first.end):
        raise PlanError(f"Line {_line(text, first.end)}: a bracket closes the plan before its end. Remove it.")
    for other in others:
        if _parse(text, other) != data:
            raise PlanError(f"Line {_line(text, other.start)}: a second, different plan begins. Give only one.")
    return data


def _spans(text: str) -> list[Span]:
    """The outermost pieces of JSON, without those that the model wrote while thinking."""
    spans: list[Span] = []
    before_tag: list[Span] = []
    position = 0
    while found := _IN_PROSE.search(text, position):
        position = found.end()
        if found["closing"]:  # it ends thinking that had no opening tag, or is a stray one after the answer
            before_tag, spans = spans or before_tag, []
        elif not found["block"]:
            spans.append(_span_from(text, found.start()))
            position = spans[-1].end
    only_tags_follow = before_tag and re.fullmatch(r"(?:[\s`]|</?[^<>]*+>)*+", text[text.rindex("</") :])
    return before_tag if only_tags_follow and not spans else spans


def _span_from(text: str, start: int) -> Span:
    depth = 0
    for token in _IN_JSON.finditer(text, start):
        if token["closing"]:
            return Span(start, token.start(), closed=False)
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth > MAX_DEPTH:
            raise PlanError(f"Line {_line(text, token.start())}: brackets may be nested at most {MAX_DEPTH} deep.")
        if depth == 0:
            return Span(start, token.end(), closed=True)
    return Span(start, len(text), closed=False)


def _parse(text: str, span: Span) -> Any:
    source = text[span.start : span.end]
    for needless in (_COMMENTS, _TRAILING_COMMAS):  # blanked, so that positions stay true
        source = needless.sub(lambda found: found[1] or " " * len(found[0]), source)
    try:
        return json.loads(source, strict=False, object_pairs_hook=_keeping_repeats, **_NUMBERS_AS_WRITTEN)
    except json.JSONDecodeError as error:
        line = _line(text, span.start + error.pos)
        if not span.closed and not re.search(r"[\]}]", source[error.pos :]):
            raise PlanError(f"Line {line}: the plan is cut off, or a bracket is left open. Give it whole.") from None
        nearby = source[error.pos : error.pos + 30].partition("\n")[0]
        cause = error.msg.removesuffix(" at")
        raise PlanError(f"Line {line} is not valid JSON: {cause} at {nearby!r}. Correct it there.") from None


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key gets a space on its end, so that validation can refuse it by goal and step."""
    data: dict[str, Any] = {}
    for key, value in pairs:
        data[key if data.get(key, value) == value else f"{key} "] = value
    return data


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _problem(details: ErrorDetails) -> str:
    """Such as: Goal 1, step 2: "action" cannot be "fly"; use 'tap', ..."""
    path = re.sub(
        r"\b(goal|step|check)s\.(\d+)", lambda at: f"{at[1]} {int(at[2]) + 1}", ".".join(map(str, details["loc"]))
    )
    *places, name = [part for part in path.split(".") if not part.isdigit()]
    context = details.get("ctx", {})
    if details["type"] == "value_error" or " " in name or not name:
        places, subject = [*places, name], "it"
    else:
        subject = f'"{name}"'
    match details["type"]:
        case "value_error":
            cause = str(context["error"])
        case "missing":
            cause = f"{subject} is missing; add it"
        case "literal_error":
            cause = f'{subject} cannot be "{str(details["input"])[:40]}"; use {context["expected"]}'
        case "model_type":
            cause = f"{subject} should be an object in braces"
        case _:
            cause = re.sub(r"^(Input|String|List)\b", subject, details["msg"])
    message = ": ".join(filter(None, [", ".join(filter(None, places)), cause]))
    return f"{message[0].upper()}{message[1:]}."
