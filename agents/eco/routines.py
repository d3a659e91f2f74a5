"""When a run becomes a routine, and when a routine may run by itself."""

import re

from ..plans import Plan, Step
from ..plans.routine import Routine
from ..privacy.vault.placeholders import mentions
from ..state import StepState
from ..step.context import Context
from .memory import RELATIVE_DATE

RELATIVE_STATE = re.compile(
    r"\b(toggle|flip|invert|increase|decrease|if|unless|whether)\b|切换|如果|是否|调[高低大小]", re.I
)


def routine_from(context: Context) -> Routine | None:
    """The whole path of a run that succeeded, from its first step. None if a wrong turn was part of it."""
    state, vault = context.state, context.privacy.vault
    assert state.started and state.plan
    failed = {index for index, step in state.steps.items() if step.verdict == "fail"}
    # A step whose check was only badly guessed has worked, and takes the expectation that then proved it.
    steps = state.plan.steps
    acted = {index for index in failed if state.steps[index].action}
    if state.takeovers or not all(_is_proof(steps[index + 1], state.steps[index + 1]) for index in acted):
        return None
    if any(item.released for item in vault.placeholders()):  # the plan may repeat or depend on the value
        return None
    declined = {index for index, step in state.steps.items() if not step.carried_out} - failed
    left_out = (failed - acted) | declined | {index + 1 for index in acted}
    proven = {id(steps[index]): steps[index].model_copy(update={"expect": steps[index + 1].expect}) for index in acted}
    goals = [
        goal.model_copy(update={"steps": [proven.get(id(step), step) for step in goal.steps]})
        for goal in state.plan.keeping(
            lambda index, step: index not in left_out and step.action not in ("look", "reveal")
        )
    ]
    if not goals:
        return None
    plan = Plan(goals=goals).rewrite(vault.mask)
    caveat = caveat_for(state.started.cloud_task, plan)
    if declined:
        caveat = "The operator skipped some of its steps."
    elif any(step.action == "look" for step in context.steps):
        caveat = caveat or "The planner chose part of it after looking at that run's screen."
    opens_first = plan.steps[0].action in ("open_app", "home")
    return Routine(
        task=state.started.cloud_task,
        plan=plan,
        demo=state.started.demo,
        caveat=caveat,
        starts_in=None if opens_first else state.screens[state.steps[0].started.frame].package,
    )


def caveat_for(task: str, plan: Plan) -> str | None:
    """Why this plan may not run by itself for the same task with other values."""
    if RELATIVE_DATE.search(task):
        return "Its task names a date relative to the day on which it was planned."
    if RELATIVE_STATE.search(task):
        return "Its task depends on the state that the phone was in."
    parameters, values_read = _tokens(task), set()
    if unused := parameters - _tokens(" ".join(text for step in plan.steps for text in _binding(step))):
        return f"It does not use {', '.join(sorted(unused))}, so it may not fit other values."
    for step in plan.steps:
        if step.action == "read":
            values_read |= _tokens(step.text or "")
        if foreign := _tokens(step.model_dump_json()) - parameters - values_read:
            return f"It uses {', '.join(sorted(foreign))}, which came from that run and not from the task."
        if step.action == "answer" and not values_read & _tokens(step.text or ""):
            return "Its answer is not read from the phone."
    return None


def _is_proof(step: Step, result: StepState) -> bool:
    return step.action == "wait" and result.verdict == "pass"


def _binding(step: Step) -> list[str]:
    """The texts that decide what a step does or proves. Words beside hints or checks only describe it."""
    texts = [step.text or ""]
    if target := step.target:
        texts += [*(target.labels or [target.say]), target.near or ""]
    if expect := step.expect:
        texts += [label for check in expect.checks for label in check.any]
    return texts


def _tokens(text: str) -> set[str]:
    return {mention.token for mention in mentions(text)}
