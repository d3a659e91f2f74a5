"""Refits a routine to the same task with other times, numbers, units or on/off, which are not placeholders.

Each literal of the task is written in a plan in a few forms: 6:45 PM as "6", "45", "PM" or "18:45". The old forms are
replaced by the new. Where a form could stand for two things, or a changed part is not used at all, nothing is refitted.
"""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from ..perception.matching import phrase
from ..plans import Goal, Plan, Step, Target
from ..plans.routine import Routine

STATES = {"on": "on", "enable": "on", "开启": "on", "打开": "on", "off": "off", "disable": "off", "关闭": "off"}
_NAMED = r"(?P<kept><[A-Z_]+\d+(?::\w+)?>)"
_MERIDIEM = r"[ap]\.?m\b\.?"
_WORD = r"(?<![a-z-])(?:{})(?![a-z-])"
_UNIT = "(?:second|minute|hour|day|week)s?"
LITERAL = re.compile(
    rf"(?i){_NAMED}|(?P<time>\d\d?:\d\d(?: ?{_MERIDIEM})?|\d\d? ?{_MERIDIEM})|(?P<number>(?<![a-z])\d+(?:\.\d+)?)"
    rf"|(?P<state>{_WORD.format('on|off|enable|disable')}|开启|打开|关闭)|(?P<unit>(?<=\d ){_WORD.format(_UNIT)})"
)
FORM = re.compile(rf"(?i){_NAMED}|\d\d?:\d\d|(?<![a-z])\d+(?:\.\d+)?|{_WORD.format(f'[ap]m|on|off|{_UNIT}')}|开启|关闭")


class Form(NamedTuple):
    old: str
    new: str
    parts: tuple[tuple[int, str], ...]  # which parts of which literal it sets


class Unfit(Exception):
    """The plan cannot be refitted safely."""


def literals(task: str) -> list[str]:
    return [found[0] for found in LITERAL.finditer(task) if not found["kept"]]


def with_literals(task: str, values: list[str]) -> str:
    given = iter(values)
    return LITERAL.sub(lambda found: found["kept"] or next(given), task)


def can_refit(routine: Routine) -> bool:
    return not any(step.queries for step in routine.plan.steps)  # the 1 of `limit 1` need not be the task's


def refit(routine: Routine, task: str) -> Routine | None:
    if routine.task == task:
        return routine
    if _skeleton(routine.task) != _skeleton(task) or not can_refit(routine):
        return None
    try:
        plan = _Refitter(routine, task).plan()
    except Unfit:
        return None
    return routine.model_copy(update={"task": task, "plan": plan})


def _skeleton(task: str) -> str:
    return LITERAL.sub(lambda found: found["kept"] or f"\0{found.lastgroup}", task.strip().rstrip(".。")).casefold()


class _Refitter:
    def __init__(self, routine: Routine, task: str) -> None:
        self._routine, self._used = routine, set[tuple[int, str]]()
        old, new = ([found for found in LITERAL.finditer(text) if not found["kept"]] for text in (routine.task, task))
        self._forms = [
            form
            for slot, (before, after) in enumerate(zip(old, new, strict=True))
            for form in _forms(slot, before.lastgroup or "", before[0], after[0])
        ]
        self._numbers = [form for form in self._forms if form.parts[0][1] == "number" and form.old != form.new]

    def plan(self) -> Plan:
        goals = [
            Goal(goal=self._reword(goal.goal), steps=[self._step(step) for step in self._with_keys(goal.steps)])
            for goal in self._routine.plan.goals
        ]
        changed = {part for form in self._forms if form.old != form.new and len(form.parts) == 1 for part in form.parts}
        if changed - self._used:
            raise Unfit
        return Plan(goals=goals)

    def _with_keys(self, steps: list[Step]) -> list[Step]:
        """A number that is entered on a keypad, digit by digit."""
        done: list[Step] = []
        for is_key, run in groupby(steps, key=lambda step: bool(_digit(step))):
            run = [*run]
            digits = "".join(map(_digit, run))
            for form in self._numbers if is_key and len(run) > 1 else []:
                if not digits.startswith(form.old) or digits.count(form.old) != 1:
                    continue
                if len(self._numbers) > 1 or not re.fullmatch(r"\d\d?", form.new):  # a keypad may carry at 60 or 100
                    raise Unfit
                self._used |= {*form.parts}
                run = [
                    _Key(action="tap", target=Target(say=f"the digit {key}", labels=[key]))
                    for key in digits.replace(form.old, form.new)
                ]
            done += run
        return done

    def _step(self, step: Step) -> Step:
        if isinstance(step, _Key):
            return Step(**dict(step))
        for text in acted_on(step):
            self._used |= {part for found in FORM.finditer(text) for form in self._of(found) for part in form.parts}
        checked = [label for check in step.expect.checks for label in check.any] if step.expect else []
        for text in (*acted_on(step), *checked):
            self._require_one_meaning(text)
        refitted = step.rewrite(self._reword)
        if not refitted.expect:
            return refitted
        checks = [
            check.model_copy(update={"kind": self._state(check.kind, check.any)}) for check in refitted.expect.checks
        ]
        return refitted.model_copy(update={"expect": refitted.expect.model_copy(update={"checks": checks})})

    def _state(self, kind: str, labels: list[str]) -> str:
        """A switch that the task does not name, such as a main switch that must be on first, keeps its state."""
        forms = [form for form in self._forms if form.old == kind and form.parts[0][1] == "state"]
        if all(form.new == kind for form in forms):
            return kind
        switches = {
            check.any[0]
            for step in self._routine.plan.steps
            for check in (step.expect.checks if step.expect else [])
            if check.kind in ("on", "off") and check.any
        }
        is_named = len(switches) == 1 or any(phrase(self._routine.task).contains(phrase(label)) for label in labels)
        if not is_named or len({form.new for form in forms}) > 1:
            raise Unfit
        self._used |= {part for form in forms for part in form.parts}
        return forms[0].new

    def _of(self, found: re.Match[str]) -> list[Form]:
        """What this word can stand for: of each literal, its first form as a time of day and its first as minutes."""
        word = found[0].casefold().removesuffix("s")
        fitting = [form for form in self._forms if form.old == word and not found["kept"]]
        return [*{form.parts[0]: form for form in reversed(fitting)}.values()][::-1]

    def _require_one_meaning(self, text: str) -> None:
        changed = {part for form in self._forms if form.old != form.new for _, part in form.parts}
        for found in FORM.finditer(text):
            forms = self._of(found)
            is_of_a_time = ":" in found[0] or found[0].casefold() in ("am", "pm")  # that the planner worked out
            is_derived = bool(changed & {"hour", "number"}) and is_of_a_time and not (forms or found["kept"])
            if is_derived or len({form.new for form in forms}) > 1:
                raise Unfit

    def _reword(self, text: str) -> str:
        def new(found: re.Match[str]) -> str:
            form = next(iter(self._of(found)), None)
            if not form or form.new == form.old:
                return found[0]
            case: Callable[[str], str] = str.upper if found[0].isupper() else str.title if found[0].istitle() else str
            return case(form.new + "s" * found[0].endswith("s"))

        return FORM.sub(new, text)


class _Key(Step):
    """A keypad's key that is already the new one."""


def _forms(slot: int, kind: str, old: str, new: str) -> list[Form]:
    if kind == "time":
        before, after = _time_forms(old), _time_forms(new)
        if len(before) != len(after):  # one says AM or PM, and the other does not
            raise Unfit
        return [
            Form(was, now, tuple((slot, part) for part in parts.split()))
            for (parts, was), (_, now) in zip(before, after, strict=True)
        ]
    old, new = (word.casefold().removesuffix("s") for word in (old, new))
    if kind != "state":
        return [Form(old, new, ((slot, kind),))]
    chinese = {"on": "开启", "off": "关闭"}
    was, now = STATES[old], STATES[new]
    return [Form(was, now, ((slot, kind),)), Form(chinese[was], chinese[now], ((slot, kind),))]


def _time_forms(time: str) -> list[tuple[str, str]]:
    """The parts that each form sets, and the form. Of two that look alike, the first counts."""
    hour, minute = [*map(int, re.findall(r"\d+", time)), 0][:2]
    half = re.search("[ap]", time.casefold())
    hours = [("hour", hour), ("hour half", hour % 12 + 12 * (half[0] == "p"))] if half else [("hour", hour)]
    forms = [
        form
        for parts, value in hours
        for written in (str(value), f"{value:02}")
        for form in ((parts, written), (f"{parts} minute", f"{written}:{minute:02}"))
    ]
    return [*forms, ("minute", f"{minute:02}"), ("minute", str(minute)), *([("half", f"{half[0]}m")] if half else [])]


def acted_on(step: Step) -> list[str]:
    """The texts that decide what a step does. Words beside hints only describe it."""
    aimed = [text for target in step.targets for text in (*(target.labels or [target.say]), target.near or "")]
    return [step.text or "", *aimed, *step.queries, *(text for inner in step.steps for text in acted_on(inner))]


def _digit(step: Step) -> str:
    label = next(iter(step.target.labels), "") if step.action == "tap" and step.target else ""
    return label if len(label) == 1 and label.isdecimal() else ""
