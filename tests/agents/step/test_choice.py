import pytest
from ecoagent.agents import events as ev
from ecoagent.app.runs.driver import drive
from ecoagent.device.demo.data import Contact
from support.apps import App, Rows, filler
from support.dumps import button
from support.runs import Run, open_app, plan, step, tap

pytestmark = pytest.mark.usefixtures("impatient")

GIVE_UP = plan(step("give_up", text="It is not there."))
ELENAS = [("Elena Wu", "mobile"), ("Elena Petrovskaya", "work")]


def opening(name, **hints):
    opened = tap(name, "item", shown="Delete")
    opened["target"] |= hints
    return opened


def test_a_name_picks_the_row_that_it_is_the_title_of(hub):
    app = Rows(rows=[("Imani Achebe", "Is Rosa coming?"), *filler(15), ("Rosa Castillo", "See you")])
    app.start(hub, "Open my chat with Rosa", opening("Rosa")).end()
    assert app.taps == ["Rosa Castillo"]


@pytest.mark.parametrize("row", [("Weekend groceries", "Eggs, basil, flour"), ("Basil pesto", "")])
def test_a_row_that_only_mentions_a_title_is_left_alone_and_the_planner_hears_of_it(hub, provider, row):
    provider.will(GIVE_UP)
    app = Rows(rows=[row, *filler(3)])
    app.start(hub, 'Delete the note titled "basil"', opening("basil")).end()
    told = provider.requests[0].messages[-1]["content"]
    assert (app.taps, "no row has" in told, "groceries" in told or "pesto" in told) == ([], True, False)


@pytest.mark.parametrize("between", [0, 20])
@pytest.mark.parametrize("hints", [{}, {"nth": 1}])
def test_with_two_people_and_nobody_to_ask_nothing_is_tapped(hub, between, hints):
    app = Rows(rows=[ELENAS[0], *filler(between), ELENAS[1]])
    end = app.start(hub, "Text Elena that I am late", opening("Elena", **hints)).end().ended
    assert (end.status, app.taps) == ("needs_operator", [])


@pytest.mark.parametrize("option", [0, 1])
def test_the_operator_chooses_among_the_rows_of_the_whole_list(hub, option):
    app = Rows(rows=[ELENAS[0], *filler(20), ELENAS[1]])
    run = app.start(hub, "Open my chat with Elena", opening("Elena"), attended=True)
    assert run.answer("choose", option=option).options == ["Elena Wu · mobile", "Elena Petrovskaya · work"]
    assert (run.end().status, app.taps) == ("succeeded", [ELENAS[option][0]])


def test_a_script_that_approves_everything_has_not_chosen(hub):
    app = Rows(rows=ELENAS)
    *_, end = drive(app.start(hub, "Call Elena", opening("Elena"), attended=True).session, lambda _: "approve")
    assert (end.status, app.taps) == ("needs_operator", [])


def test_the_whole_name_needs_no_question(hub):
    app = Rows(rows=[*ELENAS, ("Elena", "home")])
    run = app.start(hub, "Open my chat with Elena", opening("Elena"))
    assert (run.end().status, app.taps, run.all(ev.Recovering)) == ("succeeded", ["Elena"], [])


def test_a_tie_between_an_apps_own_rows_tells_the_planner_what_they_are(hub, provider):
    provider.will(GIVE_UP)
    app = Rows(rows=[("Display size", ""), ("Display mode", ""), ("Sound", "")])
    app.start(hub, "Make it larger", opening("Display")).end()
    failure = next(line for line in provider.requests[0].messages[-1]["content"].splitlines() if "FAILED" in line)
    assert all(words in failure for words in ("several elements fit", "Display size", "Display mode"))


@pytest.mark.parametrize(
    ("task", "name", "row"),
    [
        ('Delete the note titled "Milk"', "Milk", ("Shopping", "Milk")),
        ("Open my chat with Rosa", "Rosa", ("Imani Achebe", "Rosa?")),
        ("Delete the note called Work", "Work", ("Old work passwords", "")),
    ],
)
def test_neither_a_preview_nor_a_part_of_a_title_is_the_title(hub, task, name, row):
    hub.configure(max_replans=0)
    app = Rows(rows=[row, *filler(3)])
    assert (app.start(hub, task, opening(name)).end().status, app.taps) == ("failed", [])


def test_before_deleting_a_namesake_further_down_is_looked_for(hub):
    app = Rows(rows=[("Todo", "Shopping"), *filler(20), ("Todo", "Taxes")])
    end = app.start(hub, 'Delete the note "Todo"', opening("Todo"), tap("Delete", gone="Todo")).end().ended
    assert (end.status, app.taps) == ("needs_operator", [])


def test_enter_does_not_take_another_persons_suggestion(hub, phone):
    hub.configure(max_replans=0)
    phone.data.contacts[:] = [Contact("Joanna", "Lee", "(202) 555-0101"), Contact("Anna", "Ray", "(202) 555-0102")]
    to_anna = open_app("Messages"), tap("Start chat", field=[]), step("type", text="Anna"), step("enter")
    state = Run.start(hub, 'Text Anna "Late"', plan=plan(*to_anna, step("type", text="Late"))).end()
    assert (state.status, state.steps[3].action) == ("failed", None)


def test_a_harmless_label_inside_a_risky_caption_is_not_tapped(hub, impatient):
    class Bin(App):
        def page(self):
            return ["Bin", button("Delete all", 600)]

    hub.configure(base_url=None)
    app = Bin()
    assert (app.start(hub, "Show every note", tap("All", shown="Notes")).end().status, app.taps) == ("failed", [])
