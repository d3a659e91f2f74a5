import pytest
from ecoagent.agents import events as ev
from support.provider import fault, says
from support.runs import DARK_THEME, TO_DISPLAY, Run, expect, open_app, plan, step, tap, type_in

pytestmark = pytest.mark.usefixtures("impatient")

WRONG_TURN = plan(open_app("Notes", shown="Wallpaper"), tap("Dark theme", on="Dark theme"))


def asked(provider, index):
    return provider.requests[index].messages[-1]["content"]


def test_one_call_plans_the_task_and_the_store_has_every_event(hub, phone, provider):
    provider.will(plan(*DARK_THEME))
    run = Run.start(hub, mode="supervised")
    question = run.question("plan")
    assert not phone.actions
    run.session.decide(ev.Decision(question=question.question, choice="approve"))
    state = run.end()

    assert (state.status, phone.data.settings["dark_theme"]) == ("succeeded", True)
    assert [exchange.request.body.encode() for exchange in state.exchanges.values()] == provider.bodies
    assert hub.store.events(run.session.id) == run.session.events
    assert all(hub.store.frame(run.session.id, result.judged.frame) for result in state.steps.values())


def test_a_failure_goes_up_with_its_reason_and_the_replan_keeps_the_finished_steps(hub, phone, provider):
    provider.will(WRONG_TURN, plan(*DARK_THEME))
    run = Run.start(hub, mode="supervised")
    run.answer("plan")
    run.answer("replan")
    state = run.end()

    assert state.status == "succeeded"
    assert [result.verdict for result in state.steps.values()] == ["fail", "pass", "pass", "pass"]
    assert '1. open app Notes: FAILED, none of ["Wallpaper"] is shown' in asked(provider, 1)
    assert not [value for value in phone.data.personal_values() if value in asked(provider, 1)]


def test_a_rejected_plan_goes_back_with_the_hint_redacted(hub, provider):
    provider.will(WRONG_TURN, plan(*DARK_THEME))
    run = Run.start(hub, mode="supervised")
    run.answer("plan", "reject", text="It is in Settings, says ann@example.org")
    run.answer("plan")

    assert run.end().status == "succeeded"
    assert "The owner says: It is in Settings, says <" in asked(provider, 1)
    assert "example.org" not in asked(provider, 1)


def test_rejecting_without_a_hint_stops_before_any_action(hub, phone, provider):
    provider.will(WRONG_TURN)
    run = Run.start(hub, mode="supervised")
    run.answer("plan", "reject")
    assert (run.end().status, list(phone.actions)) == ("stopped", [])


def test_overruling_and_retrying_keep_the_old_plan(hub, provider):
    doubted = plan(step("home", shown="Wallpaper"), *DARK_THEME)
    provider.will(doubted, plan(step("back")), plan(step("wait")))
    run = Run.start(hub, mode="supervised")
    run.answer("plan")
    run.answer("replan", "retry")
    run.answer("replan", "overrule")
    state = run.end()

    assert (state.status, state.plan, state.steps[0].judged.judgement.by) == ("succeeded", doubted, "operator")
    assert [event.step for event in run.all(ev.ActionStarted)] == [0, 0, 1, 2, 3]


def test_a_repeated_plan_ends_the_run(hub, provider):
    provider.will(WRONG_TURN, WRONG_TURN)
    state = Run.start(hub).end()
    assert (state.status, len(state.steps)) == ("failed", 1)
    assert "repeated" in state.ended.reason


def test_replans_and_steps_are_capped(hub, provider):
    hub.configure(max_replans=1)
    provider.will(WRONG_TURN, plan(open_app("Clock", gone="Alarm")))
    assert "limit of 1 replans" in Run.start(hub).end().ended.reason

    hub.configure(max_steps=2)
    assert "limit of 2 steps" in Run.start(hub, plan=plan(*DARK_THEME)).end().ended.reason


def test_an_unusable_reply_gets_one_repair_request(hub, phone, provider):
    provider.will("I would open Settings.", says('{"goals": [', finish="length"))
    state = Run.start(hub).end()
    assert (state.status, state.cloud_calls, list(phone.actions)) == ("failed", 2, [])
    assert "unusable" in state.ended.reason

    provider.will('{"goals": []}', plan(*DARK_THEME))
    assert Run.start(hub).end().status == "succeeded"


def test_a_wrong_key_is_one_clear_failure(hub, provider):
    provider.will(fault(401, "Incorrect API key provided"))
    state = Run.start(hub).end()
    assert state.status == "failed"
    assert "Incorrect API key" in state.ended.reason


def test_an_end_that_cannot_be_confirmed_is_unverified(hub):
    vague = {"action": "open_app", "text": "Settings", "expect": "It feels pleasant and calm"}
    assert Run.start(hub, plan=plan(vague)).end().status == "unverified"
    assert Run.start(hub, plan=plan(TO_DISPLAY[0], tap("Display"))).end().status == "unverified"


def test_looking_is_no_failure_and_an_answer_never_reaches_the_cloud(hub, phone, provider):
    contact = phone.data.contacts[0]
    provider.will(
        plan(open_app("Contacts"), tap("<PERSON_1>", "item", shown="Edit contact"), step("look")),
        plan(step("read", "Mobile", "<VALUE_1>"), step("answer", text="It is <VALUE_1>")),
    )
    state = Run.start(hub, f"What is the number of {contact.name}?").end()

    assert (state.status, state.ended.answer) == ("succeeded", f"It is {contact.phone}")
    assert not any(version.failure for version in state.versions.values())
    assert contact.phone.encode() not in b"".join(provider.bodies)


@pytest.mark.parametrize(("choice", "told"), [("approve", '<EMAIL_1> is "ann@example.org"'), ("reject", "is refused")])
def test_the_planner_sees_a_value_only_if_the_operator_releases_it(hub, provider, choice, told):
    provider.will(plan(step("reveal", text="<EMAIL_1>")), plan(step("give_up", text="It cannot be done.")))
    run = Run.start(hub, "Is ann@example.org a work address?")
    assert run.answer("release", choice).detail == "ann@example.org"

    assert run.end().ended.reason == "The planner gave up: It cannot be done."
    assert told in asked(provider, 1)
    assert ("example.org" in asked(provider, 1)) == (choice == "approve")


def test_an_unknown_placeholder_is_refused_not_typed(hub, phone, provider):
    hub.configure(max_replans=0)
    provider.will(plan(open_app("Notes"), tap("New note", field=[]), type_in("Title", "Call <PERSON_7>")))
    state = Run.start(hub, "Write a note").end()
    assert "<PERSON_7>" in state.ended.reason
    assert not [call for call in phone.calls if call.method == "setClipboard"]


def test_a_held_request_can_be_masked_further_or_refused(hub, provider):
    provider.will(plan(*TO_DISPLAY))
    run = Run.start(hub, "Open the twilight display settings", hold=True)
    assert "twilight" in run.answer("send", "mask", text="twilight").detail
    held = run.answer("send").detail
    run.end()
    assert provider.bodies == [held.encode()]
    assert "twilight" not in held

    run = Run.start(hub, hold=True)
    run.answer("send", "reject")
    assert (run.end().status, len(provider.bodies)) == ("stopped", 1)


def test_only_the_first_request_of_a_run_that_opted_in_has_an_image(hub, provider):
    provider.will(WRONG_TURN, plan(*TO_DISPLAY))
    Run.start(hub, first_screenshot=True).end()
    assert [b"image_url" in body for body in provider.bodies] == [True, False]


def test_without_a_provider_a_reply_can_be_pasted(hub):
    hub.configure(base_url=None)
    run = Run.start(hub, "Show me the settings of the display")
    reply = plan(TO_DISPLAY[0], {**tap("Display"), **expect(shown="Screen timeout")}).model_dump_json()
    shown = run.answer("paste", text=f"Here you are:\n```json\n{reply}\n```").detail
    state = run.end()
    assert state.status == "succeeded"
    assert [exchange.request.body for exchange in state.exchanges.values()] == [shown]


def test_an_answer_needs_something_to_stand_on(hub):
    admission = plan(TO_DISPLAY[0], step("answer", text="I could not find it"))
    assert Run.start(hub, plan=admission).end().status == "unverified"
    hub.configure(max_replans=0)
    assert Run.start(hub, plan=plan(step("read", "Battery", "<VALUE_1>", shown="Aquarium"))).end().status == "failed"
