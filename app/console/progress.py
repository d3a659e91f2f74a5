"""How far an `each` has got, as the plan's tree shows it."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from ...agents.events import PlanProposed
from ...agents.findings import BETWEEN_CELLS, Verdict
from ...agents.items import Item, items_of
from ...agents.state import RunState
from .diff import Row

ItemState = Literal["done", "unconfirmed", "not needed", "failed", "skipped", "unfinished", "dropped", "now", "to do"]
NEARBY = 3  # items that stay listed on each side of the one that matters
FEW = 10  # so many are all listed


@dataclass
class ItemRow:
    number: int
    token: str
    beside: str  # the rest of its row, which tells it from others with its value
    state: ItemState
    rows: list[Row]


@dataclass
class Progress:
    items: list[ItemRow]
    tally: Row | None  # None where a later plan dropped the rest
    verdict: Verdict | Literal["active"]

    @property
    def focus(self) -> ItemRow | None:
        """The item that is being done, or else the last that went wrong."""
        now = (item for item in self.items if item.state == "now")
        return next(now, None) or next((one for one in self.items[::-1] if one.state in ("failed", "unfinished")), None)

    @property
    def done(self) -> int:
        return sum(item.state in ("done", "unconfirmed", "not needed") for item in self.items)

    @property
    def is_long(self) -> bool:
        return len(self.items) > FEW

    def stretches(self, whole: bool) -> list[tuple[bool, list[ItemRow]]]:
        """Runs of items, and whether each is listed. Unless it is `whole`, a long list keeps to what matters."""
        centre = max(focus.number if (focus := self.focus) else 0, NEARBY + 1)

        def is_listed(item: ItemRow) -> bool:
            return whole or not self.is_long or abs(item.number - centre) <= NEARBY or item.state == "failed"

        return [(listed, [*items]) for listed, items in groupby(self.items, is_listed)]


def progress(state: RunState, index: int, shown: PlanProposed | None = None) -> Progress:
    """Of the `each` at that index, in the adopted plan or as it stood when the version `shown` was proposed."""
    if shown:
        state = replace(state, adopted=shown, steps={at: one for at, one in state.steps.items() if at < shown.finished})
    assert state.plan
    own: dict[int | None, list[Row]] = {}
    for at, step in enumerate(state.plan.added_from(index + 1), index + 1):
        own.setdefault(step.item, []).append(Row(step, at))
    turn = None if shown or state.ended else len(state.steps) - bool(state.current)
    items = items_of(state, index)[1]
    values = [state.placeholders[item.token].value or "" for item in items]
    listed = []
    for number, (item, value) in enumerate(zip(items, values, strict=True), 1):
        text = item.source.text
        beside, rows = " · ".join(cell for cell in text.split(BETWEEN_CELLS) if cell != value), own.get(number, [])
        listed.append(ItemRow(number, item.token, beside * (text != value), _state(item, rows, turn), rows))
    tally = next(iter(own.get(None, [])), None)
    last = index + sum(map(len, own.values()))
    verdict = tally and last in state.steps and state.steps[last].verdict
    return Progress(listed, tally, verdict or ("active" if tally and turn is not None else "unsure"))


def _state(item: Item, rows: list[Row], turn: int | None) -> ItemState:
    if item.failure:
        return "failed"
    if item.is_done:
        if all(one.not_needed for one in item.results):
            return "not needed"
        checked = [one for step, one in zip(item.steps, item.results, strict=True) if step.expect and one.carried_out]
        return "done" if (checked or item.results)[-1].verdict == "pass" else "unconfirmed"
    if not rows:
        return "dropped"
    if any(row.index == turn for row in rows):
        return "now"
    if any(one.judged and not (one.carried_out or one.not_needed) for one in item.results) or rows[-1].step.skip:
        return "skipped"
    return "unfinished" if item.results else "to do"
