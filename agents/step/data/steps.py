"""Where the steps over data meet an attempt at a step."""

from collections.abc import Callable

from ...findings import BETWEEN_CELLS, Judgement
from ...items import items_of
from ...perception.pages import same_page
from ...plans import Action, Step, Target
from ..context import Context, StepFailed
from ..locator import Locator
from ..recovery import Recovery
from .collecting import collect, return_to_list
from .computing import compute, holds, source_of
from .repeating import tally, unroll
from .rows import RowLocator

ACTIONS: frozenset[Action] = frozenset({"collect", "compute", "each", "tally"})


def why_passed_over(context: Context, index: int, recovery: Recovery) -> Judgement | None:
    """The verdict on a step that is not to be taken. Before an item, the phone goes back to where the first began."""
    state, steps, step = context.state, context.steps, context.steps[index]
    if step.item or (step.action == "tally" and index and steps[index - 1].item):
        each, items = items_of(state, index - 1)
        if step.item and items[step.item - 1].failure:
            return Judgement(verdict="unsure", evidence="Passed over, as an earlier step for this item failed.")
        if step.item != steps[index - 1].item and step.item != 1:
            return_to_list(context, recovery, each.before)
    if step.condition and not holds(context, index):
        return Judgement(verdict="pass", evidence="Not needed, as its condition does not hold.")
    return None


def perform(context: Context, index: int, recovery: Recovery) -> Judgement:
    match context.steps[index].action:
        case "collect":
            return collect(context, index, recovery, context.filled(context.steps[index]))
        case "compute":
            return compute(context, index)
        case "each":
            return unroll(context, index)
    if not (index and context.steps[index - 1].item):
        raise StepFailed('"tally" is added by the device, after the steps of an "each"')
    return tally(context.state, index)


def locator_for(context: Context, index: int, recovery: Recovery, target: Target) -> Locator | RowLocator:
    """A target that names a collected row's value, on that list's page, means that very row."""
    planned = context.steps[index].target
    assert planned
    tokens = context.privacy.vault.placeholders_in(" ".join([planned.say, *planned.labels, planned.near or ""]))
    rows = (_row_for(context, index, recovery, token, target) for token in tokens)
    return next(filter(None, rows), None) or Locator(context, index, recovery, target)


def judge_rows(
    context: Context, index: int, recovery: Recovery, step: Step, judge: Callable[[Step], Judgement]
) -> Judgement:
    """Where an item is a whole row or has namesakes, `gone` is about its row. `judge` does the step's other checks."""
    planned, state = context.steps[index], context.state
    if not (planned.item and planned.expect and step.expect):
        return judge(step)
    token = items_of(state, index)[1][planned.item - 1].token
    own = [at for at, check in enumerate(planned.expect.checks) if check.kind == "gone" and token in check.any]
    source, value = source_of(context, token), context.privacy.vault.fill(token)
    table = source and state.steps[source[0]].table
    is_a_row = BETWEEN_CELLS in value  # and so no one text on the screen
    if not (own and (is_a_row or (table and sum(value in row.text for row in table.rows) > 1))):
        return judge(step)
    others = [check for at, check in enumerate(step.expect.checks) if at not in own]
    found = judge(
        step.model_copy(update={"expect": step.expect.model_copy(update={"checks": others}) if others else None})
    )
    if others and found.verdict != "pass":
        return found.model_copy(update={"failed_check": None})
    row = _row_for(context, index, recovery, token, Target(say=value))
    if row and row.is_gone():
        return Judgement(verdict="pass", evidence=f'the list has one row "{value}" fewer')
    return Judgement(verdict="fail", evidence=f'the list does not show one row "{value}" fewer', failed_check=own[0])


def _row_for(context: Context, index: int, recovery: Recovery, token: str, target: Target) -> RowLocator | None:
    if not (source := source_of(context, token)):
        return None
    collected = context.state.steps[source[0]]
    if not (collected.table and collected.judged):
        return None
    if not same_page(context.state.page(collected.judged.frame), context.tracker.page):
        return None
    row = RowLocator(
        context, index, recovery, context.filled(context.steps[source[0]]), collected.table, source[1], target
    )
    eaches = (items_of(context.state, at)[1] for at, one in context.state.steps.items() if one.items)
    row.done = [item.source[1] for own in eaches for item in own if item.is_done and item.source[0] == source[0]]
    return row
