import pytest
from ecoagent.agents import agent
from ecoagent.agents import events as ev
from ecoagent.app.runs.driver import finish
from ecoagent.db.store import StoreError
from ecoagent.device.demo import Disturbances
from support.runs import DARK_THEME, TO_DISPLAY, Run, open_app, plan, step, tap, texting, type_in


def recoveries(run):
    return [event.how for event in run.all(ev.Recovering)]


def taps(phone):
    return sum(call.method == "click" for call in phone.actions)


def test_a_target_off_the_screen_is_scrolled_to(hub):
    run = Run.start(hub, "Open About phone", plan=plan(open_app("Settings"), tap("About phone", shown="Device name")))
    assert run.end().status == "succeeded"
    assert set(recoveries(run)) == {"Scroll down to look"}


@pytest.mark.parametrize("disturbance", ["popups", "slow_screens", "swallowed_tap"])
def test_disturbances_cost_no_cloud_call(hub, phone, disturbance):
    phone.disturbances = Disturbances(**{disturbance: True})
    phone.reset()
    name = phone.data.contacts[0].name
    state = Run.start(hub, "Send it", plan=plan(*texting(name, "On my way")), allow_risky=True).end()
    assert (state.status, state.cloud_calls) == ("succeeded", 0)
    assert sum(message.text == "On my way" for message in phone.data.messages) == 1


def test_a_permission_dialog_is_never_dismissed(hub, phone, impatient):
    hub.configure(max_replans=0)
    steps = (open_app("Contacts"), tap(phone.data.contacts[0].name, "item"), tap("Call", shown="End call"))
    run = Run.start(hub, "Ring", plan=plan(*steps), allow_risky=True)
    assert (run.end().status, recoveries(run)) == ("failed", [])
    assert "permissioncontroller" in phone.hierarchy()


def test_a_switch_that_is_already_right_is_left_alone(hub, phone):
    phone.data.settings["dark_theme"] = True
    state = Run.start(hub, plan=plan(*DARK_THEME)).end()
    assert (state.status, state.steps[2].action, phone.data.settings["dark_theme"]) == ("succeeded", None, True)


def test_a_button_is_not_skipped_because_a_field_elsewhere_is_right(hub):
    steps = (open_app("Notes"), tap("New note", field=[]), type_in("Title", "Milk"), tap("Pin", field="Milk"))
    assert Run.start(hub, "Pin a note", plan=plan(*steps)).end().steps[3].action


def test_step_mode_asks_before_scrolling(hub, phone):
    run = Run.start(hub, mode="step", plan=plan(open_app("Settings"), tap("About phone", shown="Device name")))
    run.answer("action")
    assert run.question("action").message == "Scroll down to look?"
    assert not [call for call in phone.actions if call.method == "swipe"]


@pytest.mark.parametrize("how", ["dropped", "http_500"])
def test_a_tap_whose_reply_was_lost_is_judged_not_repeated(hub, phone, how):
    Run.start(hub, plan=plan(*TO_DISPLAY)).end()
    before, phone.faults.lost_reply = taps(phone), how
    state = Run.start(hub, plan=plan(DARK_THEME[-1])).end()
    assert (state.status, taps(phone) - before, phone.data.settings["dark_theme"]) == ("succeeded", 1, True)


def test_the_operator_is_asked_when_the_screen_does_not_tell(hub, phone):
    Run.start(hub, plan=plan(*TO_DISPLAY)).end()
    phone.faults.lost_reply = "dropped"
    run = Run.start(hub, plan=plan(tap("Dark theme", "switch")))
    run.answer("outcome", "overrule")
    assert run.end().ended.reason.startswith("Step 1 rests on the operator's word")


@pytest.mark.parametrize("fault", ["unplugged", "locked"])
def test_a_lost_phone_pauses_the_run_until_it_is_back(hub, phone, fault):
    run = Run.start(hub, "Open the display page", mode="step", plan=plan(*TO_DISPLAY))
    run.answer("action")
    question = run.question("action")
    setattr(phone.faults, fault, True)
    run.session.decide(ev.Decision(question=question.question, choice="approve"))
    assert "resume" in run.until(ev.Paused).reason
    setattr(phone.faults, fault, False)
    run.session.resume()
    run.answer("action")
    assert (run.end().status, taps(phone)) == ("succeeded", 1)


def test_with_nobody_there_a_locked_phone_needs_an_operator(hub, phone, monkeypatch):
    monkeypatch.setattr(agent, "RETURN_SECONDS", 0)
    phone.faults.locked = True
    state = Run.start(hub, attended=False).end()
    assert (state.status, state.cloud_calls) == ("needs_operator", 0)
    assert "Unlock" in state.ended.reason


def test_an_action_that_cannot_be_recorded_is_not_taken(hub, phone, monkeypatch):
    record = hub.store.record

    def full_at_the_first_tap(run_id, event):
        if getattr(event, "action", None) == "tap":
            raise StoreError("The disk is full.")
        record(run_id, event)

    monkeypatch.setattr(hub.store, "record", full_at_the_first_tap)
    state = Run.start(hub, plan=plan(*DARK_THEME)).end()
    assert (state.status, state.ended.reason, taps(phone)) == ("failed", "The disk is full.", 0)


def test_an_interrupted_run_resumes_where_it_was(hub, phone):
    run = Run.start(hub, mode="step", plan=plan(*DARK_THEME))
    run.answer("action")
    run.question("action")
    run.session.stop("interrupted")

    resumed = Run(hub.resume(hub.demo_station(), run.session.id))
    for _ in range(2):  # the two questions of before
        resumed.question("action")
    resumed.answer("action")
    resumed.answer("action")
    assert (resumed.end().status, taps(phone)) == ("succeeded", 2)
    assert hub.store.run(run.session.id).status == "succeeded"


def test_a_resumed_run_has_its_whole_request(hub, phone, provider):
    name = phone.data.contacts[0].name
    steps = (open_app("Contacts"), step("look"))
    run = Run.start(hub, f"Text {name}", "supervised", plan=plan(*steps), plan_author="file", allow_risky=True)
    run.question("plan")
    run.session.stop("interrupted")

    provider.will(plan(*texting("<PERSON_1>", "Soon")))
    resumed = hub.resume(hub.demo_station(), run.session.id)
    state = finish(resumed, "plan")
    assert (state.status, state.cloud_calls, state.used[0].author) == ("succeeded", 1, "file")
    assert phone.data.messages[-1].text == "Soon"


@pytest.mark.parametrize(("label", "tapped"), [("Dark theme", True), ("Confirm", False)])
def test_an_optional_step_is_taken_only_if_its_target_is_there(hub, label, tapped, impatient):
    maybe = tap(label, on="Dark theme") if tapped else tap(label, shown="Screen timeout")
    state = Run.start(hub, plan=plan(*TO_DISPLAY, maybe | {"optional": True})).end()
    assert (state.steps[2].verdict, bool(state.steps[2].action)) == ("pass", tapped)


def test_a_switch_that_does_not_react_is_not_tapped_again(hub, phone, impatient, monkeypatch):
    hub.configure(max_replans=0)
    Run.start(hub, plan=plan(*TO_DISPLAY)).end()
    swallowed = []
    monkeypatch.setattr(hub.demo_station().phone, "tap", swallowed.append)
    assert (Run.start(hub, "Go dark", plan=plan(DARK_THEME[-1])).end().status, len(swallowed)) == ("failed", 1)


def test_a_stop_ends_the_search_for_an_app(hub, phone, monkeypatch):
    driver = hub.demo_station().phone
    press = driver.press
    monkeypatch.setattr(driver, "press", lambda key: (press(key), hub.demo_station().session.stop()))
    assert Run.start(hub, plan=plan(open_app("Aquarium"))).end().status == "stopped"
    assert [call.method for call in phone.actions] == ["pressKey"]


def test_the_last_row_is_the_last_of_the_whole_list(hub, phone):
    last = {"action": "tap", "target": {"say": "the last contact", "role": "item", "nth": -1}}
    Run.start(hub, plan=plan(open_app("Contacts"), last)).end()
    assert "Edit contact" in phone.hierarchy()
    assert max(contact.name for contact in phone.data.contacts) in phone.hierarchy()


@pytest.mark.parametrize(("labels", "row"), [(["conversation", "thread"], 0), (["bank", "verification code"], 1)])
def test_the_first_row_is_a_row_and_the_first_that_fits_the_labels(hub, labels, row):
    first = {"action": "tap", "target": {"say": "the newest conversation", "labels": labels, "role": "item", "nth": 1}}
    state = Run.start(hub, plan=plan(open_app("Messages"), first)).end()
    assert (state.steps[1].location.point.y - 184) // 152 == row
