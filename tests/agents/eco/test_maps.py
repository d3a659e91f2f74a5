import pytest
from ecoagent.agents import events as ev
from ecoagent.app.runs.station import Gesture
from support.runs import DARK_THEME, Run, open_app, plan, step, tap, texting

pytestmark = pytest.mark.usefixtures("impatient")
SETTINGS = "com.android.settings"


@pytest.fixture
def maps(hub):
    hub.configure(routines=False)
    return hub.store.maps(demo=True)


def succeeds(hub, task, *steps):
    hub.demo_station().phone.strings(hub.demo_station().phone.package_of(steps[0]["text"]), wait=10)
    run = Run.start(hub, task, plan=plan(*steps), allow_risky=True)
    assert run.end().status == "succeeded"
    return run


def on_page(page, planned):
    return planned | {"target": planned["target"] | {"page": page}}


def test_a_later_task_is_told_the_map_and_the_device_walks_it(hub, phone, provider, maps):
    succeeds(hub, "Turn on the dark theme", *DARK_THEME)
    phone.reset()
    provider.will(plan(open_app("Settings"), on_page("P2", tap("Night Light", "switch", on="Night Light"))))
    run = Run.start(hub, "Turn on Night Light in Settings")

    assert run.end().status == "succeeded"
    told = provider.requests[0].messages[-1]["content"]
    assert f"Map of {SETTINGS}:\nP1 Settings: " in told
    assert "Display>P2" in told
    assert "Night Light (switch)" in told
    assert "com.android.notes" not in told
    assert [event.how for event in run.all(ev.Recovering)] == ['Follow the app\'s map by "Display"']


def test_a_stale_map_costs_one_replan(hub, phone, provider, maps):
    succeeds(hub, "Turn on the dark theme", *DARK_THEME)
    phone.reset()

    def mislead(app_map):
        for control in app_map.pages[0].controls:
            control.tap = "P2" if control.name == "Battery" else None

    maps.update(SETTINGS, mislead)
    provider.will(plan(open_app("Settings"), on_page("P2", DARK_THEME[-1])), plan(step("back"), *DARK_THEME[1:]))
    assert Run.start(hub).end().status == "succeeded"
    assert {control.name for control in maps.get(SETTINGS).pages[0].controls if control.tap == "P2"} == {"Display"}


def test_a_map_holds_no_value_of_the_owners(hub, phone, maps, sql):
    phone.data.notes[0].title = "Delete"  # which is one of the app's strings too
    succeeds(hub, 'Text Imani Achebe "the scan was clear"', *texting("Imani Achebe", "the scan was clear"))
    succeeds(hub, "Open Callum Haddad's page", open_app("Contacts"), tap("Callum Haddad", shown="Edit contact"))
    succeeds(hub, "Open the notes", open_app("Notes", shown="New note"))

    stored = " ".join(data for (data,) in sql("SELECT data FROM app_map"))
    assert "Start chat" in stored
    assert "Edit contact" in stored
    assert not [value for value in [*phone.data.personal_values(), "scan"] if value in stored]
    assert "Delete" not in maps.get("com.android.notes").model_dump_json()


def test_a_takeover_is_mapped_too(hub, maps):
    station = hub.demo_station()
    station.phone.strings(station.phone.open_app("Settings"), wait=10)
    screen = station.phone.dump()
    x, y = next(element for element in screen.elements if element.text == "Battery").box.centre
    station.take_over(Gesture(action="tap", points=[(x / screen.width, y / screen.height)]))
    station.take_over(Gesture(action="back"))

    first, second = maps.get(SETTINGS).pages
    assert ([control.name for control in first.controls if control.tap == second.id], second.title) == (
        ["Battery"],
        "Battery",
    )


def test_a_new_app_is_known_by_its_strings_nearest_to_the_task(hub, phone, provider):
    phone.language = "de"
    provider.will(plan(step("give_up", text="Enough")))
    Run.start(hub, "In Settings, make the screen stay on for longer").end()
    told = provider.requests[0].messages[-1]["content"]
    assert "Today: " in told
    assert "Display automatisch ausschalten" in told.partition(f"Some strings of {SETTINGS}: ")[2]
