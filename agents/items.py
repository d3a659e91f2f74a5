"""How far an `each` has got with its items, read from the run's state."""

from dataclasses import dataclass
from typing import NamedTuple

from .findings import Result
from .plans import Expectation, Step
from .state import RunState, StepState

PASSIVE = ("wait", "read", "collect", "compute", "back", "scroll")


class Source(NamedTuple):
    """What an item stands for."""

    collect: int | None  # the index of the step that collected its row, where the row is known
    n: int
    text: str  # of that row, or else the item's value

    def is_same(self, other: "Source") -> bool:
        if self.collect is None or other.collect is None:
            return self.text in other.text or other.text in self.text
        return self.n == other.n if self.collect == other.collect else self.text == other.text


@dataclass
class Item:
    token: str
    steps: list[Step]
    results: list[StepState]  # of those that have begun
    commits: bool  # a risky step of it was taken, and led to no further question
    source: Source

    @property
    def failure(self) -> str:
        """In the plan's own words."""
        pairs = zip(self.steps, self.results, strict=False)
        failed = ((step, one.judged) for step, one in pairs if one.judged and one.verdict == "fail")
        return next((f"{step.summary}: {judged.reason}" for step, judged in failed), "")

    @property
    def is_done(self) -> bool:
        is_through = 0 < len(self.results) == len(self.steps)
        return is_through and all(one.carried_out or one.not_needed for one in self.results)

    @property
    def has_acted(self) -> bool:
        return any(one.action for one in self.results)

    @property
    def may_be_done(self) -> bool:
        """Whether doing it again could do something twice."""
        last = max((at for at, step in enumerate(self.steps) if step.action not in PASSIVE), default=0)
        return self.is_done or self.commits or any(one.action for one in self.results[last:])


def items_of(state: RunState, index: int) -> tuple[StepState, list[Item]]:
    """The `each` at or before that step, and its items. A replan may have dropped the later ones."""
    assert state.plan
    steps = state.plan.steps
    at = next(at for at in range(index, -1, -1) if at in state.steps and state.steps[at].items)
    each, own, end = state.steps[at], dict[int, list[int]](), at + 1
    while end < len(steps) and (number := steps[end].item):
        own.setdefault(number, []).append(end)
        end += 1
    items, is_cut_short = [], end == len(steps) or steps[end].action != "tally"
    sources = sources_of(state, at, each.result or Result()) or [Source(None, 0, token) for token in each.items]
    for number, (token, source) in enumerate(zip(each.items, sources, strict=True), 1):
        indices = own.get(number, [])
        results = [state.steps[one] for one in indices if one in state.steps]
        risky = (one for one in results if one.action and one.action.risk)
        commits = any(not (one.judged and state.page(one.judged.frame).dialog) for one in risky)
        dropped = steps[at].steps[len(indices) :] if is_cut_short else []
        items.append(Item(token, [*(steps[one] for one in indices), *dropped], results, commits, source))
    return each, items


def sources_of(state: RunState, index: int, result: Result) -> list[Source]:
    """For the rows of the result that the step at that index got."""
    earlier = {one.table.key: (at, one.table) for at, one in state.steps.items() if at < index and one.table}
    if not result.sources:
        return [Source(None, 0, str(row[0])) for row in result.rows]
    at, table = earlier[result.tables[0]]
    texts = ("".join(row.text for row in table.rows[n - 1 : n]) for n in result.sources)
    return [
        Source(at, n, text) if str(row[0]) in text else Source(None, 0, str(row[0]))
        for row, n, text in zip(result.rows, result.sources, texts, strict=True)
    ]


def left_over(state: RunState, index: int) -> list[Item]:
    """The items of the `each` at that index that nothing has seen through: not itself, a later one, or other steps."""
    assert state.plan
    steps, left = state.plan.steps, [item for item in items_of(state, index)[1] if not item.is_done]
    for at, later in state.steps.items() if left else ():
        if at > index and later.items and is_same_deed(steps[index], steps[at]):
            for done in filter(lambda item: item.is_done, items_of(state, at)[1]):
                twin = next((item for item in left if item.source.is_same(done.source)), None)
                left = [item for item in left if item is not twin]
        elif at > index and later.verdict == "pass" and later.carried_out and not steps[at].item:
            checks = (steps[at].expect or Expectation(say="none")).checks
            left = [item for item in left if not any(item.token in label for one in checks for label in one.any)]
    return left


def is_same_deed(one: Step, other: Step) -> bool:
    """Whether the steps of two `each` name a control or type a text in common, beside the item itself."""

    def words(each: Step) -> set[str]:
        targets = (target for step in each.steps for target in step.targets)
        named = [
            *(text for target in targets for text in target.labels or [target.say]),
            *(s.typed for s in each.steps),
        ]
        own = {text.casefold() for text in named if text and text != each.text}
        return own or {step.action for step in each.steps}

    return not words(one).isdisjoint(words(other))
