"""`each`: its steps are copied into the plan for every item, so that they pause, lock and resume like any other."""

import re
from itertools import count, islice

from ... import events as ev
from ...findings import Judgement, Result
from ...items import is_same_deed, items_of, left_over, sources_of
from ...plans import Step
from ...privacy.vault.placeholders import Span, mentions, splice
from ...state import RunState
from ..context import Context, StepFailed
from .computing import is_blind, run_query

MAX_ITEMS = 200
FIRST_NUMBER = 101  # of the items' placeholders, clear of those that a planner chooses


def unroll(context: Context, index: int) -> Judgement:
    state, vault, step = context.state, context.privacy.vault, context.steps[index]
    found = run_query(context, step.sql or "")
    if any(row[0] is None for row in found.rows):
        raise StepFailed("the query gave null for an item")
    if not found.rows and is_blind(state, found):
        raise StepFailed("the query gave no item; if that is no surprise, ask again")
    if len(found.rows) > MAX_ITEMS:
        raise StepFailed(f'"each" takes at most {MAX_ITEMS} items; add a limit, and collect again afterwards')
    if not (name := next(iter(vault.placeholders_in(step.text or "")), None)):
        raise StepFailed('"each" needs a placeholder such as <ITEM_1> as its text')
    result = _without_those_begun(context, index, found)
    context.emit(ev.Queried(step=index, result=result))
    if result.rows:
        taken = {one.token for one in vault.placeholders()}
        fresh = (token for number in count(FIRST_NUMBER) if (token := f"<ITEM_{number}>") not in taken)
        tokens = [*islice(fresh, len(result.rows))]
        for token, row in zip(tokens, result.rows, strict=True):
            vault.keep(token, str(row[0]), "an item of a collected list")
        copies = [_for(inner, name, token, item) for item, token in enumerate(tokens, 1) for inner in step.steps]
        context.emit(ev.StepsAdded(step=index, steps=[*copies, Step(action="tally")], items=tokens))
    return verdict_on(result)


def verdict_on(result: Result) -> Judgement:
    items = f"{len(result.rows)} item{'s' * (len(result.rows) != 1)}"
    return Judgement(verdict="unsure" if result.doubt else "pass", evidence=f"{items} to do. {result.note}".strip())


def tally(state: RunState, index: int) -> Judgement:
    each, items = items_of(state, index)
    if failed := [item for item in items if item.failure]:
        raise StepFailed(
            f"the other items are done, but not {', '.join(item.token for item in failed[:5])}: {failed[0].failure}"
        )
    if undone := sum(not item.is_done for item in items):
        return Judgement(verdict="unsure", evidence=f"{undone} of {len(items)} items were skipped in part")
    if each.result and each.result.doubt:
        return Judgement(verdict="unsure", evidence=f"{len(items)} done, but {each.result.doubt}")
    return Judgement(verdict="pass", evidence=f"all {len(items)} items are done")


def goes_on(state: RunState) -> bool:
    """After a failed item, whether the next is tried. Steps that have yet to work, or fail twice, need a replan."""
    index = len(state.steps) - 1
    if not (state.plan and (number := state.plan.steps[index].item)):
        return False
    *earlier, failed = items_of(state, index)[1][:number]
    return not earlier[-1].failure if earlier else not failed.has_acted


def _for(step: Step, name: str, token: str, item: int) -> Step:
    def renamed(text: str) -> str:
        own = (one for one in mentions(text) if one.token == name)
        return splice(
            text, [Span(one.start, one.end, token[:-1] + f":{one.part}" * bool(one.part) + ">") for one in own]
        )

    def rebound(query: str | None) -> str | None:
        return query and re.sub(rf"(?i)(?<=[:<]){name[1:-1]}\b", token[1:-1], query)

    queries = {"sql": rebound(step.sql), "condition": rebound(step.condition)}
    return step.rewrite(renamed).model_copy(update={"item": item, **queries})


def _without_those_begun(context: Context, index: int, result: Result) -> Result:
    """An `each` that takes over from unfinished ones leaves out the items that they may have dealt with."""
    state, steps = context.state, context.steps
    earlier = [at for at in range(index) if state.steps[at].items and is_same_deed(steps[at], steps[index])]
    first = next((at for at in earlier if left_over(state, at)), index)
    begun = [item for at in earlier if at >= first for item in items_of(state, at)[1] if item.may_be_done]
    kept = []
    for at, source in enumerate(sources_of(state, index, result)):
        twin = next((item for item in begun if item.source.is_same(source)), None)
        begun = [item for item in begun if item is not twin]
        kept += [at] * (twin is None)
    rows, sources = ([whole[at] for at in kept] if whole else [] for whole in (result.rows, result.sources))
    return result.model_copy(update={"rows": rows, "sources": sources})
