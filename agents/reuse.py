"""When a run becomes a routine, and when a routine may run by itself."""

from .context import Context
from .memory import RELATIVE_DATE
from .plan import Plan
from .routine import Routine


def routine_from(context: Context) -> Routine | None:
    """The whole path of a run that succeeded, from its first step. None if a wrong turn was part of it."""
    state, vault = context.state, context.privacy.vault
    assert state.started and state.plan
    failed = {index for index, step in state.steps.items() if step.verdict == "fail"}
    if state.takeovers or any(state.steps[index].action for index in failed):
        return None
    if any(item.released for item in vault.placeholders()):  # the plan may repeat or depend on the value
        return None
    declined = {index for index, step in state.steps.items() if not step.carried_out} - failed
    goals = state.plan.keeping(
        lambda index, step: index not in failed | declined and step.action not in ("look", "reveal")
    )
    if not goals:
        return None
    plan = Plan(goals=goals).rewrite(vault.mask)
    opens_first = plan.steps[0].action in ("open_app", "home")
    return Routine(
        task=state.started.cloud_task,
        plan=plan,
        demo=state.started.demo,
        caveat="The operator skipped some of its steps." if declined else _caveat(context, plan),
        starts_in=None if opens_first else state.screens[state.steps[0].started.frame].package,
    )


def _caveat(context: Context, plan: Plan) -> str | None:
    assert context.state.started
    task, vault = context.state.started.cloud_task, context.privacy.vault
    if RELATIVE_DATE.search(task):
        return "Its task names a date relative to the day on which it was planned."
    known = set(vault.tokens_in(task))
    if unused := known - set(vault.tokens_in(plan.model_dump_json())):
        return f"It does not use {', '.join(sorted(unused))}, so it may not fit other values."
    for step in plan.steps:
        if step.action == "read":
            known.update(vault.tokens_in(step.text or ""))
        if foreign := set(vault.tokens_in(step.model_dump_json())) - known:
            return f"It uses {', '.join(sorted(foreign))}, which came from that run and not from the task."
    values_read = known - set(vault.tokens_in(task))
    answers = [step.text or "" for step in plan.steps if step.action == "answer"]
    if not all(values_read.intersection(vault.tokens_in(answer)) for answer in answers):
        return "Its answer is not read from the phone."
    if any(step.action == "look" for step in context.steps):
        return "The planner chose part of it after looking at that run's screen."
    return None
