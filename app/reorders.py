"""Orders made from what is stored: a past run once more, or a routine with new values."""

from collections.abc import Mapping

from ..agents.events import Mode
from ..agents.order import Order
from ..agents.privacy.tokens import TOKEN, kind_of, mentions
from ..agents.routine import Routine
from ..agents.state import RunState
from ..device.errors import UserError


def order_again(past: RunState, mode: Mode) -> Order:
    """The same task, and the same first plan if a person wrote that. Risky actions are asked about afresh."""
    assert past.started
    first = past.versions.get(1)
    plan = first.plan if first and first.author in ("operator", "file") and not past.exchanges else None
    given = {token: one.value for token, one in past.placeholders.items() if one.origin in ("task", "operator")}
    used = parameters(past.started.task + (plan.model_dump_json() if plan else ""))
    if any(kind_of(token) == "SECRET" or given.get(token, "") is None for token in used):
        raise UserError("That run used a secret, which was not stored. Type its task again in the Console.")
    plan = plan and plan.rewrite(lambda text: TOKEN.sub(lambda token: given.get(token[0]) or token[0], text))
    return Order(past.started.task, mode, plan, hold=past.started.hold)


def order_of(routine: Routine, values: Mapping[str, str], mode: Mode) -> Order:
    """`values` has one for each of the routine's parameters."""
    if missing := [token for token in parameters(routine.task) if not values.get(token, "").strip()]:
        raise UserError(f"The routine needs a value for {', '.join(missing)}. Fill it in and run it again.")
    shown = {token: value for token, value in values.items() if kind_of(token) != "SECRET"}
    task = TOKEN.sub(lambda token: shown.get(token[0], token[0]), routine.task)
    return Order(task, mode, routine=routine, values=values)


def parameters(text: str) -> list[str]:
    return list(dict.fromkeys(mention.token for mention in mentions(text)))
