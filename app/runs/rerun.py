"""Requests made from what is stored: a past run once more, or a routine with new values."""

from collections.abc import Mapping

from ...agents.plans.routine import Routine
from ...agents.privacy.vault.placeholders import PLACEHOLDER, kind_of, mentions
from ...agents.request import Mode, RunRequest
from ...agents.state import RunState
from ...device.errors import UserError


def request_again(past: RunState, mode: Mode) -> RunRequest:
    """The same task with the same values withheld, and the same first plan if a person wrote that."""
    assert past.started
    first = past.versions.get(1)
    plan = first.plan if first and first.author in ("operator", "file") else None
    tokens = parameters(past.started.task + (plan.model_dump_json() if plan else ""))
    used = [past.placeholders[token] for token in tokens if token in past.placeholders]
    if any(kind_of(token) == "SECRET" for token in tokens) or any(one.value is None for one in used):
        raise UserError("That run used a secret, which was not stored. Type its task again in the Console.")
    if any(one.origin == "screen" for one in used):  # such a plan fits only the screen that it was written for
        plan = None
    given = [one for one in past.placeholders.values() if one.origin in ("task", "operator")]
    values = {one.token: one.value for one in given if one.value}
    return RunRequest(task=past.started.task, mode=mode, plan=plan, values=values, hold=past.started.hold)


def request_of(routine: Routine, values: Mapping[str, str], mode: Mode) -> RunRequest:
    """`values` has one for each of the routine's parameters."""
    if missing := [token for token in parameters(routine.task) if not values.get(token, "").strip()]:
        raise UserError(f"Give a value for {', '.join(missing)}, or type the whole task in the Console.")
    shown = {token: value for token, value in values.items() if kind_of(token) != "SECRET"}
    task = PLACEHOLDER.sub(lambda token: shown.get(token[0], token[0]), routine.task)
    return RunRequest(task=task, mode=mode, routine=routine, values=dict(values))


def parameters(text: str) -> list[str]:
    return list(dict.fromkeys(mention.token for mention in mentions(text)))
