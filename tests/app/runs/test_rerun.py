import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.plans.routine import Routine
from ecoagent.agents.state import RunState
from ecoagent.app.runs.rerun import request_again, request_of
from ecoagent.device.errors import UserError
from support.stories import plan, started


def past(target, value, origin, author="operator"):
    hidden = ev.Placeholder(token="<TEXT_1>", value=value, reason="", origin=origin)
    proposed = ev.PlanProposed(version=1, plan=plan(target), author=author)
    return RunState.of([started(hold=True), ev.ValuesHidden(placeholders=[hidden]), proposed])


def test_running_again_withholds_what_the_operator_masked_and_plans_afresh():
    request = request_again(past("<TEXT_1>", "Ludo", "operator", author="planner"), "step")
    assert (request.values, request.plan, request.hold, request.allow_risky) == (
        {"<TEXT_1>": "Ludo"},
        None,
        True,
        False,
    )


def test_a_persons_plan_is_run_again_unless_it_needs_an_old_screen_or_a_lost_secret():
    assert request_again(past("<TEXT_1>", "Ludo", "task"), "auto").plan == plan("<TEXT_1>")
    assert request_again(past("<TEXT_1>", "Ludo", "screen"), "auto").plan is None
    with pytest.raises(UserError, match="secret"):
        request_again(past("<TEXT_1>", None, "operator"), "auto")


def test_a_routines_secret_stays_out_of_the_task():
    routine = Routine(task="Join <TEXT_1> with <SECRET_1>", plan=plan("<TEXT_1>"))
    request = request_of(routine, {"<TEXT_1>": "Cafe", "<SECRET_1>": "hunter2"}, "auto")
    assert (request.task, request.values["<SECRET_1>"]) == ("Join Cafe with <SECRET_1>", "hunter2")
