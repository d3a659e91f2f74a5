"""How far an `each` has got with its items, read from the run's state."""

from dataclasses import dataclass

from .plans import Step
from .state import RunState, StepState

PASSIVE = ("wait", "read", "collect", "compute", "back", "scroll")


@dataclass
class Item:
    token: str
    steps: list[Step]
    results: list[StepState]  # of those that have begun
    commits: bool  # a risky step of it was taken, and led to no further question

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
    for number, token in enumerate(each.items, 1):
        indices = own.get(number, [])
        results = [state.steps[one] for one in indices if one in state.steps]
        risky = (one for one in results if one.action and one.action.risk)
        commits = any(not (one.judged and state.page(one.judged.frame).dialog) for one in risky)
        dropped = steps[at].steps[len(indices) :] if is_cut_short else []
        items.append(Item(token, [*(steps[one] for one in indices), *dropped], results, commits))
    return each, items
