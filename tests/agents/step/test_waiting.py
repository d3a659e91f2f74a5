"""Waiting follows the app, and nothing that may have acted is done again. The apps count looks in place of seconds."""

import pytest
from ecoagent.agents.step import confirmation, recovery
from support.runs import plan, step, tap
from support.stage import Stage, View, button, label, page

pytestmark = pytest.mark.usefixtures("instant")

WAITS = {
    "splash": [View("ImageView", (440, 1000, 640, 1200)), label("Daily news", 1300)],
    "no results": [
        View("EditText", (40, 100, 1040, 220), "ferry"),
        button("Near", 300, list),
        label("No results", 900),
    ],
    "skeleton": [View("View", (40, 400 + 120 * n, 900, 460 + 120 * n)) for n in range(6)],
}


class Slow(Stage):
    looks, opened = 0, False

    def dump(self):
        self.looks += 1
        return super().dump()

    def windows(self):
        if self.looks < 12:
            return [View("FrameLayout", (0, 0, 1080, 2400), "", *WAITS[self.wait])]
        return [page("Read" if self.opened else "Stories", button("Harbour", 500, self.setter(opened=True)))]


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(recovery, "POLL_SECONDS", 0)
    monkeypatch.setattr(recovery, "SPLASH_SECONDS", 60)


@pytest.mark.parametrize("wait", WAITS)
def test_a_page_that_is_not_ready_is_waited_out(hub, patient, wait):
    app = Slow(wait=wait)
    app.run(hub, tap("Harbour"))
    assert app.opened and app.gestures == ["tap"]


def test_a_look_describes_the_page_and_not_its_splash(hub, patient, provider):
    hub.configure(max_replans=1)
    provider.will(plan(step("give_up", text="Enough")))
    state = Slow(wait="splash").run(hub, step("look"))
    assert state.page(state.steps[0].judged.frame).heading == "Stories"


def test_the_phone_is_looked_at_again_after_a_slow_search(hub, monkeypatch):
    app = Slow(wait="splash", looks=-1000)
    monkeypatch.setattr(
        "ecoagent.agents.perception.executor.with_ocr", lambda view: app.setter(looks=99)() or view.screen
    )
    app.run(hub, tap("Harbour"))
    assert app.opened


class Menu(Stage):
    """A tap on a dish adds it to the basket. `answer` is a toast's words, or the looks until a badge comes up."""

    basket, since = 0, 0

    def add(self):
        self.basket, self.said = self.basket + 1, self.answer if isinstance(self.answer, str) else ""

    def windows(self):
        self.since += bool(self.basket)
        rows = [
            View("LinearLayout", (0, top, 1080, top + 200), "", label(dish, top + 60), tap=self.add)
            for dish, top in (("Soup", 300), ("Salad", 500), ("Stew", 700))
        ]
        badge = [label("Added", 2000)] * (isinstance(self.answer, int) and self.since > self.answer)
        dishes = View(
            "RecyclerView", (0, 300, 1080, 1900), "", *rows, focused=self.answer == "Noted" and self.basket > 0
        )
        return [page("Menu", dishes, *badge)]


@pytest.mark.parametrize(
    ("answer", "status"),
    [(15, "succeeded"), ("Added to the basket", "succeeded"), ("Noted", "unverified"), ("", "failed")],
)
def test_a_tap_that_answers_late_or_with_a_toast_is_made_once(hub, patient, monkeypatch, answer, status):
    monkeypatch.setattr(confirmation, "LATE_PATIENCE", 60 * (answer == 15))
    monkeypatch.setattr(recovery, "SPLASH_SECONDS", 0)
    app = Menu(answer=answer)
    assert (app.run(hub, tap("Soup", shown="Added"), task="Add Soup").status, app.basket) == (status, 1)


def test_a_replan_that_taps_it_again_asks_first(hub, provider):
    hub.configure(max_replans=1)
    provider.will(plan(tap("Soup", shown="Basket")))
    app = Menu(answer="")
    assert (app.run(hub, tap("Soup", shown="Added"), allow_risky=False).status, app.basket) == ("needs_operator", 1)


class Chat(Stage):
    """Shows a message at once, with `status` under it for some looks, and then `ending`."""

    sent, looks, status, lasts, words = 0, 0, "Sending…", 8, "On my way"

    def windows(self):
        self.looks += self.sent
        said = [label(self.words, 500), label(self.status if self.looks < self.lasts else self.ending, 580)]
        send = button("Send", 2200, self.setter(sent=self.sent + 1), 760)
        return [page("Maya", label("Where are you?", 400), *said * self.sent, send)]


@pytest.mark.parametrize(
    ("state", "status"),
    [
        ({"ending": "Delivered"}, "succeeded"),
        ({"ending": "Not sent. Tap to try again"}, "unverified"),
        ({"ending": "Senden fehlgeschlagen", "status": "Wird gesendet…"}, "unverified"),
        ({"ending": "", "lasts": 10**6}, "unverified"),
        ({"ending": "I could not come either"}, "succeeded"),
    ],
)
def test_a_result_that_is_shown_early_counts_once_the_app_has_finished(hub, monkeypatch, state, status):
    monkeypatch.setattr(recovery, "POLL_SECONDS", 0)
    monkeypatch.setattr(confirmation, "WAIT_PATIENCE", 60 * ("lasts" not in state))
    app = Chat(**state)
    assert (app.run(hub, tap("Send", shown=app.words)).status, app.sent) == (status, 1)


class Router(Stage):
    flips, looks = 0, 0

    def windows(self):
        self.looks += self.flips
        is_on, flip = self.looks > 12, self.setter(flips=self.flips + 1)
        summary = label("Turning on…" if self.flips and not is_on else "For visitors", 420)
        switch = View("Switch", (880, 350, 1030, 470), checkable=True, checked=is_on)
        return [
            page(
                "Network",
                View("LinearLayout", (0, 300, 1080, 520), "", label("Guests", 330), summary, switch, tap=flip),
            )
        ]


@pytest.mark.parametrize("action", [tap("Guests", on="Guests"), step("set", text="on") | {"target": "Guests"}])
def test_a_switch_that_says_it_is_turning_on_is_waited_for(hub, monkeypatch, action):
    monkeypatch.setattr(recovery, "POLL_SECONDS", 0)
    app = Router()
    assert (app.run(hub, action).status, app.flips) == ("succeeded", 1)
