"""Where the steps over data meet an attempt at a step."""

from ....device.errors import UserError
from ...findings import Judgement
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
            return collect(context, index, recovery, _filled(context, index))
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
    for token in context.privacy.vault.placeholders_in(" ".join([planned.say, *planned.labels, planned.near or ""])):
        if source := source_of(context, token):
            at, n = source
            collected = context.state.steps[at]
            if collected.table and same_page(context.state.page(collected.before), context.tracker.page):
                return RowLocator(context, index, recovery, _filled(context, at), collected.table, n, target)
    return Locator(context, index, recovery, target)


def _filled(context: Context, index: int) -> Step:
    try:
        return context.steps[index].model_copy(update={"condition": None}).rewrite(context.privacy.vault.fill)
    except UserError as error:
        raise StepFailed(str(error)) from error
