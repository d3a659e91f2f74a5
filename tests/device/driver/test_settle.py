"""On a simulated clock, so that the waits are exact."""

import pytest
from ecoagent.device.driver import settle as settling
from ecoagent.device.driver.settle import settle
from ecoagent.device.screen import Box, Element, Screen


@pytest.fixture(autouse=True)
def short_waits():
    """These tests use the real ones."""


class Film:
    """A phone whose screen is a function of the time since the action."""

    def __init__(self, monkeypatch, at, dump_seconds=0.01):
        self.now, self.at, self.dump_seconds = 0.0, at, dump_seconds
        monkeypatch.setattr(settling, "time", self)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def dump(self):
        screen = self.at(self.now)
        self.now += self.dump_seconds
        return screen


def page(*texts, left=0):
    rows = [Element(Box(left, 50 * n, left + 9 * len(t), 50 * n + 50), "text", t) for n, t in enumerate(texts)]
    return Screen(rows, 720, 1600, "app")


def test_a_still_screen_is_not_slept_on(monkeypatch):
    film = Film(monkeypatch, lambda _: page("Inbox"))
    settle(film, before=page("Home"))
    assert film.now < 0.1


@pytest.mark.parametrize("dump_seconds", [0.01, 0.4])
def test_a_stale_dump_and_a_transition_are_waited_out(monkeypatch, dump_seconds):
    def at(now):
        return page("Home") if now < 0.45 else page("Inbox", left=max(0, round(2000 * (0.85 - now))))

    assert settle(Film(monkeypatch, at, dump_seconds), page("Home")).signature == page("Inbox").signature


def test_a_clock_s_tick_is_not_taken_for_the_tap_s_effect(monkeypatch):
    film = Film(monkeypatch, lambda now: page("Home", "9:42") if now < 0.2 else page("Inbox"))
    assert settle(film, page("Home", "9:41")).elements[0].text == "Inbox"


def test_a_running_stopwatch_counts_as_stable(monkeypatch):
    film = Film(monkeypatch, lambda now: page("Stopwatch", str(round(now * 1000))))
    settle(film)
    assert film.now < 0.1


def test_an_action_without_effect_and_a_restless_screen_both_end(monkeypatch):
    still = Film(monkeypatch, lambda _: page("Home"))
    settle(still, page("Home"))
    assert 0.6 <= still.now < 0.7
    marquee = Film(monkeypatch, lambda now: page("News", left=round(now * 1000)))
    settle(marquee)
    assert 2 <= marquee.now < 2.1


def test_a_tap_on_the_demo_phone_settles_on_the_next_page(phone, demo, hand):
    hand.open("Settings")
    demo.transition = 0.15
    before = settle(phone)
    phone.tap(next(element for element in before.elements if element.text == "Battery").box.centre)
    assert "Battery Saver" in {element.text for element in settle(phone, before).elements}
