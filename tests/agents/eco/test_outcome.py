import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.eco.outcome import conclude
from ecoagent.agents.state import RunState
from ecoagent.agents.step import recovery
from ecoagent.app.runs.station import Gesture
from ecoagent.device.demo.data import Alarm
from support.apps import App, Rows, filler
from support.dumps import button, field, icon, node, row, switch, text
from support.runs import DARK_THEME, TO_DISPLAY, Run, open_app, plan, step, tap, texting, type_in

pytestmark = pytest.mark.usefixtures("impatient")

HOME = step("home")
TO_BLUETOOTH = (open_app("Settings"), tap("Connected devices"), tap("Connection preferences"), tap("Bluetooth"))


@pytest.fixture(autouse=True)
def no_replans(hub):
    hub.configure(max_replans=0)


def ended(hub, task, *steps):
    return Run.start(hub, task, plan=plan(*steps), allow_risky=True, attended=False).end().ended


@pytest.mark.parametrize(
    ("task", "steps", "status"),
    [
        ("Turn on the dark theme", (*DARK_THEME, step("back", shown="Battery"), HOME), "succeeded"),
        ("Turn on the dark theme", (TO_DISPLAY[0], tap("Battery", shown="Battery Saver"), HOME), "unverified"),
        ("Turn on the dark theme", TO_DISPLAY, "unverified"),
        ("Turn on the dark theme", (*TO_DISPLAY, tap("Auto-rotate screen", "switch"), HOME), "unverified"),
        ("Open the display settings", TO_DISPLAY, "succeeded"),
        ("Open the display settings", (*TO_DISPLAY, HOME), "unverified"),
        ("Open Settings", TO_DISPLAY[:1], "succeeded"),
        ("Open the display settings", TO_DISPLAY[:1], "unverified"),
        ("Turn on the dark theme and Bluetooth", (*DARK_THEME, step("back"), *TO_BLUETOOTH[1:]), "unverified"),
        ("Start the stopwatch", (open_app("Clock"), tap("Stopwatch", "tab", selected="Stopwatch")), "unverified"),
        ("Open dark theme", TO_DISPLAY, "unverified"),
        ("Is Bluetooth on?", (open_app("Settings"), step("answer", text="Yes")), "unverified"),
        ("Is Bluetooth on?", (*TO_BLUETOOTH, step("answer", text="Yes", shown="Bluetooth")), "unverified"),
        ("Is Bluetooth on?", (*TO_BLUETOOTH, step("answer", text="Yes", on="Bluetooth")), "failed"),
        ("Is Bluetooth on?", (*TO_BLUETOOTH, step("answer", text="No", off="Bluetooth")), "succeeded"),
        ("Is the dark theme on?", TO_DISPLAY, "unverified"),
        ("Write a note", (open_app("Notes"), tap("New note", field=[]), type_in("Title", "Milk")), "succeeded"),
        ("Add a note", (open_app("Notes"), tap("New note", field=[]), type_in("Title", "Milk")), "unverified"),
    ],
)
def test_what_counts_as_evidence(hub, task, steps, status):
    assert ended(hub, task, *steps).status == status


def test_the_outcome_names_its_proof_and_follows_from_the_stored_record(hub):
    run = Run.start(hub, plan=plan(*DARK_THEME))
    assert run.end().ended.reason == 'Step 3 proves it: "Dark theme" is on.'
    assert conclude(RunState.of(hub.store.events(run.session.id))).reason == run.session.snapshot().ended.reason


@pytest.mark.parametrize("ending", ["nothing", "home", "the inbox", "a skipped Send", "Enter"])
def test_a_draft_is_not_a_sent_message(hub, phone, ending):
    name = phone.data.contacts[0].name
    *typed, send = texting(name, "On my way")
    rest = {
        "nothing": [],
        "home": [HOME],
        "the inbox": [step("back"), step("back")],
        "a skipped Send": [send | {"skip": True}, HOME],
        "Enter": [step("enter", shown="On my way")],
    }
    assert ended(hub, f'Text {name} "On my way"', *typed, *rest[ending]).status != "succeeded"
    assert not hub.store.routines().list()


@pytest.mark.parametrize(("last", "status"), [("Cancel", "unverified"), ("OK", "succeeded")])
def test_what_was_there_before_is_no_evidence_but_one_more_of_it_is(hub, phone, last, status):
    phone.data.alarms[:] = [Alarm(10, 0)]
    steps = (open_app("Clock"), tap("Add alarm", shown="Select time"), tap(last, shown="10:00"))
    assert ended(hub, "Set an alarm for 10:00", *steps).status == status


def test_a_number_must_have_the_tasks_unit(hub):
    assert (
        ended(hub, "Set brightness to 30%", *TO_DISPLAY, step("wait", shown="30") | {"seconds": 0.01}).status
        != "succeeded"
    )


def test_a_value_of_the_wrong_kind_is_no_answer(hub):
    first = {"action": "read", "target": {"say": "the first row", "role": "item", "nth": 1}, "text": "<VALUE_1>"}
    end = ended(hub, "How many contacts do I have?", open_app("Contacts"), first, step("answer", text="<VALUE_1>"))
    assert (end.status, end.answer, "asks for a count" in end.reason) == ("failed", None, True)


class Panel(App):
    """Sound has a switch. Vibration changes too, but the app does not say so."""

    sound = vibration = False

    def page(self):
        return [
            "Alerts",
            row("Sound", 300, switch(300, self.sound)),
            row("Vibration", 480),
            text(f"Mode {self.vibration:d}", 900),
        ]

    def tapped(self, label):
        self.vibration, self.sound = (True, self.sound) if label == "Vibration" else (self.vibration, True)


def test_an_unsure_step_that_the_result_depends_on_is_not_covered_by_a_later_one(hub):
    steps = (tap("Vibration", on="Vibration"), tap("Sound", "switch", on="Sound"))
    end = Panel().start(hub, "Turn on both kinds of alert", *steps).end().ended
    assert (end.status, end.reason.startswith("Step 1 was not confirmed")) == ("unverified", True)


def test_an_unsure_step_that_only_led_the_way_takes_nothing_away(hub):
    vague = tap("Display") | {"expect": None}
    state = Run.start(hub, plan=plan(TO_DISPLAY[0], vague, DARK_THEME[-1])).end()
    assert (state.steps[1].verdict, state.status) == ("unsure", "succeeded")


def test_an_overruled_last_step_rests_on_the_operator_alone(hub, provider):
    hub.configure(max_replans=1)
    provider.will(plan(HOME))
    run = Run.start(
        hub, mode="supervised", plan=plan(*TO_DISPLAY, tap("Dark theme", "switch", off="Night Light", gone="Display"))
    )
    run.answer("replan", "overrule")
    end = run.end().ended
    assert (end.status, "operator's word" in end.reason) == ("unverified", True)


def test_a_switch_set_by_hand_is_left_alone_though_the_step_expects_it_in_plain_words(hub, phone):
    run = Run.start(
        hub, mode="step", plan=plan(*TO_DISPLAY, tap("Dark theme", "switch") | {"expect": "Dark theme is on"})
    )
    run.answer("action")
    run.answer("action")
    question, (x, y) = run.question("action"), run.all(ev.TargetSought)[-1].location.point
    screen = hub.demo_station().phone.dump()
    hub.demo_station().take_over(Gesture(action="tap", points=[(x / screen.width, y / screen.height)]))
    run.session.decide(ev.Decision(question=question.question, choice="approve"))
    assert (run.end().status, phone.data.settings["dark_theme"]) == ("succeeded", True)


def deleting(title):
    return tap(title, "item", shown="Delete"), tap("Delete", "button", gone=title)


@pytest.mark.parametrize(("deletes", "status"), [(True, "succeeded"), (False, "failed")])
def test_gone_is_a_claim_about_the_whole_list(hub, deletes, status):
    app = Rows(rows=[*filler(25), ("Herbs", ""), ("Herbs and spices", "Herbs keep")], deletes=deletes)
    assert app.start(hub, 'Delete "Herbs"', *deleting("Herbs")).end().status == status


def test_what_was_never_there_is_not_deleted_by_being_gone(hub):
    steps = (tap("Volume 1", "item", shown="Delete"), tap("Delete", "button", gone="Herbs"))
    assert Rows(rows=filler(3)).start(hub, 'Delete "Herbs"', *steps).end().status == "unverified"


def test_a_list_that_outlasts_the_search_is_reported_as_that(hub, monkeypatch):
    monkeypatch.setattr(recovery, "MAX_SCROLLS", 2)
    app = Rows(rows=[("Herbs", ""), *filler(70)])
    state = app.start(hub, 'Delete "Herbs"', *deleting("Herbs")).end()
    assert (state.status, "goes on" in state.steps[1].judged.judgement.evidence) == ("unverified", True)

    last = {"action": "tap", "target": {"say": "the last one", "role": "item", "nth": -1}}
    app.taps.clear()
    end = app.start(hub, "Open the last one", last).end().ended
    assert ("its end was not reached" in end.reason, app.taps) == (True, [])


def test_the_last_of_seventy_is_the_seventieth(hub):
    app, last = Rows(rows=filler(70)), {"action": "tap", "target": {"say": "the last one", "role": "item", "nth": -1}}
    app.start(hub, "Open the last one", last).end()
    assert app.taps == ["Volume 69"]


@pytest.mark.parametrize(("others", "status"), [(0, "succeeded"), (3, "unverified")])
def test_all_is_a_claim_about_the_whole_list(hub, others, status):
    app = Rows(rows=[("Herbs", ""), ("Spices", ""), *filler(others)])
    assert app.start(hub, "Delete all my books", *deleting("Herbs"), *deleting("Spices")).end().status == status


class Form(App):
    """Its field has no label, and leaves the tree while the keyboard is up. With `loses`, Save saves nothing."""

    editing, draft, loses = False, "", False

    def page(self):
        if not self.editing:
            return ["Lists", button("Add", 2000), *(row(name, 300 + 180 * n) for n, name in enumerate(self.saved))]
        hidden = self.keyboard and self.draft
        return [
            "New list",
            icon("Back", 100, 0),
            button("Save", 300),
            *([] if hidden else [field(self.draft, 1700, focused=self.keyboard)]),
        ]

    def tapped(self, label):
        if label == "Save" and not self.loses:
            self.saved = [*self.saved, self.draft]
        self.editing, self.keyboard = label != "Save", self.editing and label != "Save"
        self.draft, self.loses = ("", False) if label == "Save" else (self.draft, self.loses)

    def replace_text(self, words, secret=False):
        self.draft = words

    def pressed(self, key):
        self.editing = False


def adding(name, **checks):
    return tap("Add", field=[]), type_in("List name", name, field=name), tap("Save", **checks)


def test_the_only_field_is_found_without_a_label_and_read_back_from_behind_the_keyboard(hub):
    app = Form(saved=["Old"])
    assert app.start(hub, 'Add the list "Trip"', *adding("Trip", shown="Trip")).end().status == "succeeded"
    assert (app.saved, app.keys) == (["Old", "Trip"], ["back"])


@pytest.mark.parametrize(("loses", "status"), [(False, "succeeded"), (True, "unverified")])
def test_every_saved_text_must_have_landed(hub, loses, status):
    steps = (*adding("Trip", shown="Lists"), *adding("Gifts", shown="Gifts"))
    assert Form(saved=["Old"], loses=loses).start(hub, "Add two lists", *steps).end().status == status


def test_a_back_that_only_closed_the_keyboard_is_pressed_again(hub):
    app = Form(saved=["Old"], editing=True, keyboard=True)
    state = app.start(hub, "Leave the form", step("back", shown="Old")).end()
    assert (state.steps[0].verdict, app.keys) == ("pass", ["back", "back"])


def test_an_app_that_was_left_on_an_inner_page_is_taken_to_its_first(hub, phone):
    ended(hub, "Open the display settings", *TO_DISPLAY)
    assert ended(hub, "Turn on the dark theme", *DARK_THEME).status == "succeeded"


def test_a_half_filled_form_is_not_left_to_look_for_a_target(hub):
    app = Form(saved=["Old"], editing=True, draft="Half")
    assert app.start(hub, "Open Old", open_app("Lists"), tap("Old")).end().status == "failed"
    assert app.editing


class Player(App):
    """Its heart changes nothing in the tree, and it draws its own question before it clears the queue."""

    asking, queue = False, ("Aria",)

    def page(self):
        if self.asking:
            return ["Clear the queue?", button("Cancel", 900), button("Clear", 900, 600)]
        songs = [row(song, 700) for song in self.queue]
        return ["Player", icon("Heart", 400, 40), icon("Remove", 400, 600), *songs]

    def tapped(self, label):
        self.queue, self.asking = () if label == "Clear" else self.queue, label == "Remove"


def test_a_question_that_an_app_draws_itself_only_leads_the_way(hub):
    run = Player().start(hub, "Empty the queue", tap("Remove"), tap("Clear", gone="Aria"))
    assert run.end().status == "succeeded"


def test_a_tap_that_shows_no_effect_is_not_covered_by_a_later_result(hub):
    steps = tap("Heart"), tap("Remove"), tap("Clear", gone="Aria")
    end = Player().start(hub, "Like the song and empty the queue", *steps).end().ended
    assert (end.status, end.reason.startswith("Step 1 was not confirmed")) == ("unverified", True)


def test_a_page_that_opens_is_no_result_even_from_a_bare_icon(hub):
    class Profile(App):
        opened = False

        def page(self):
            bare = node("ViewGroup", (40, 400, 200, 560), "", clickable=True, **{"content-desc": "Avatar"})
            return ["Account", text("Privacy", 400)] if self.opened else ["Feed", bare]

        def tapped(self, _):
            self.opened = True

    assert Profile().start(hub, "Make my posts private", tap("Avatar", shown="Privacy")).end().status == "unverified"


def test_a_swallowed_tap_that_was_made_again_leaves_no_doubt(hub):
    class Sleepy(Rows):
        def tapped(self, label):
            if len(self.taps) > 1:
                super().tapped(label)

    steps = tap("Basil"), tap("Basil", shown="Delete"), tap("Delete", gone="Basil")
    assert Sleepy(rows=[("Basil", ""), *filler(3)]).start(hub, "Delete Basil", *steps).end().status == "succeeded"


@pytest.mark.parametrize(("more", "status"), [(3, "succeeded"), (15, "failed")])
def test_an_answer_that_compares_rows_must_have_had_the_whole_list(hub, more, status):
    app = Rows(rows=[("Anvil", "40 kg"), *filler(more)])
    run = app.start(hub, "Which one is the heaviest?", step("answer", text="Anvil", shown="Anvil"))
    assert run.end().status == status
