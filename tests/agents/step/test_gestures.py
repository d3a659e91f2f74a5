"""Dragging, adding text, links, the shade and stopping an app."""

import pytest
from ecoagent.device.errors import PhoneError, PhoneLost
from ecoagent.device.links import checked_link
from support.runs import Run, open_app, plan, step, tap, type_in
from support.stage import Scrolling, Stage, View, label, page


class Playlist(Scrolling):
    """A row takes another's place once it has passed it. With `grips`, only its handle lifts it."""

    grips, sorts = False, True

    def __init__(self, count, **state):
        super().__init__(songs=[f"Song {n}" for n in range(count)], length=max(200 * count, 2160), **state)

    def windows(self):
        def row(place, song):
            def lift(start, end):
                to = min(max(place + int((end.y - start.y) / 200.5), 0), len(self.songs) - 1)
                self.songs.insert(to if self.sorts else place, self.songs.pop(place))

            top = 240 + 200 * place
            grip = View("ImageView", (940, top + 50, 1040, top + 150), id="app:id/drag_handle", lift=lift)
            parts = label(song, top + 65), *[grip] * self.grips
            return View("LinearLayout", (0, top, 1080, top + 200), "", *parts, tap=list, lift=not self.grips and lift)

        return [page("Queue", self.scroller(*map(row, range(len(self.songs)), self.songs), kind="RecyclerView"))]


def drag(song, **to):
    return step("drag", song) | {"to": {"say": "its new place", **to}}


@pytest.mark.parametrize(
    ("count", "grips", "move", "place"),
    [
        (5, False, drag("Song 3", role="item", nth=1), 0),
        (5, True, drag("Song 0", labels=["Song 2"]), 2),
        (5, False, drag("Song 4", near="Song 1", side="below"), 2),
        (5, False, drag("Song 0", near="Song 3", side="above"), 2),
        (30, False, drag("Song 26", role="item", nth=1), 0),
        (30, True, drag("Song 1", labels=["Song 24"]), 24),
    ],
)
def test_a_row_is_dragged_to_its_place_also_beyond_the_screen(hub, instant, count, grips, move, place):
    app, song = Playlist(count, grips=grips), move["target"]["say"]
    others = [other for other in app.songs if other != song]
    assert app.run(hub, move, allow_risky=False).status == "succeeded"
    assert app.songs == [*others[:place], song, *others[place:]]


def test_a_list_that_does_not_sort_fails_after_one_drag(hub, instant):
    app = Playlist(5, sorts=False)
    assert (app.run(hub, drag("Song 3", labels=["Song 1"])).status, app.gestures) == ("failed", ["drag"])


def test_crossing_a_list_that_may_not_be_for_sorting_asks_first(hub, instant):
    app = Playlist(30)
    assert app.run(hub, drag("Song 1", labels=["Song 24"]), allow_risky=False).status == "needs_operator"
    assert "drag" not in app.gestures


class Note(Stage):
    """`cursor` is where an added text lands, should the key that goes to the end be ignored."""

    text, cursor, is_lost = "eggs", None, False

    def windows(self):
        return [page("Note", View("EditText", (40, 300, 1040, 1200), self.text, hint="Write", focused=True))]

    def typed(self, text, replace):
        at = len(self.text) if self.cursor is None else self.cursor
        self.text = text if replace else self.text[:at] + text + self.text[at:]
        if vars(self).pop("is_lost", False):
            raise PhoneLost("Unplugged.")

    def package_of(self, name):
        return {"Notes": self.package}.get(name, "another.app")

    def stop_app(self, name):
        self.gestures.append("stop")
        return "another.app"

    def open_link(self, link):
        self.gestures.append(link)
        self.text = ""


@pytest.mark.parametrize("cursor", [None, 2])
def test_added_text_goes_to_the_end(hub, instant, cursor):
    app = Note(cursor=cursor)
    assert (app.run(hub, step("append", text="\nmilk")).status, app.text) == ("succeeded", "eggs\nmilk")


def test_text_is_not_added_twice_when_the_phone_is_lost(hub, instant):
    app = Note(is_lost=True)
    app.run(hub, step("append", text=", milk"))
    assert app.text == "eggs, milk"


@pytest.mark.parametrize(
    ("name", "text", "asks"), [("Notes", "eggs", True), ("Notes", "", False), ("Maps", "eggs", False)]
)
def test_stopping_an_app_asks_only_where_typed_text_is_at_stake(hub, instant, name, text, asks):
    app = Note(text=text)
    state = app.run(hub, step("stop_app", text=name), task=f"Force stop {name}", allow_risky=False)
    assert (state.status, app.gestures) == (("needs_operator", []) if asks else ("succeeded", ["stop"]))


@pytest.mark.parametrize(
    ("link", "asks"),
    [
        ("https://example.org/menu", False),
        ("https://example.org/menu?from=me", True),
        ("https://example.org", True),
        ("ample.org/menu", True),
    ],
)
def test_a_link_that_is_not_the_tasks_own_asks_first(hub, instant, link, asks):
    app = Note()
    state = app.run(hub, step("open_link", text=link), task="Open example.org/menu.", allow_risky=False)
    assert (state.status, app.gestures) == (("needs_operator", []) if asks else ("succeeded", [link]))


@pytest.mark.parametrize(
    "link", ["intent://x#Intent;end", "file:///sdcard/a", "javascript:go()", "tel:*%2306%23", "https:///a", "a.org/\nb"]
)
def test_a_link_that_could_do_more_than_show_something_is_refused(link):
    with pytest.raises(PhoneError) as refusal:
        checked_link(link)
    assert link not in str(refusal.value)


def test_on_the_demo_phone_a_budget_is_set_and_goals_are_sorted(hub, phone):
    last = phone.data.wallet.goals[-1].name
    steps = (
        open_app("Wallet"), tap("Budget", "tab"), step("set", "budget", "$1,850"),
        tap("Goals", "tab"), drag(last, role="item", nth=1),
    )  # fmt: skip
    assert Run.start(hub, "Do it", plan=plan(*steps)).end().status == "succeeded"
    assert (phone.data.wallet.budget, phone.data.wallet.goals[0].name) == (1850, last)


def test_on_the_demo_phone_an_alarm_is_set_by_the_dial_and_the_keyboard(hub, phone):
    steps = open_app("Clock"), tap("Add alarm"), step("set", "time", "19:43"), tap("OK", shown="7:43")
    assert Run.start(hub, "Do it", plan=plan(*steps)).end().status == "succeeded"
    assert (19, 43) in [(alarm.hour, alarm.minute) for alarm in phone.data.alarms]


def test_on_the_demo_phone_the_shade_opens_and_a_note_grows(hub, phone):
    steps = (
        step("notifications"), step("back"), open_app("Notes"), tap("New note"), type_in("Title", "Plan"),
        step("append", "Title", " B"), tap("Save", shown="Plan B"),
    )  # fmt: skip
    state = Run.start(hub, "Do it", plan=plan(*steps)).end()
    assert (state.steps[0].verdict, state.status) == ("pass", "succeeded")
