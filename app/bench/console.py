"""The console's speed as a browser sees it. Needs Playwright. `python -m ecoagent.app.bench.console` prints it."""

import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from typing import TYPE_CHECKING

import httpx

from ...agents.order import Order
from ...agents.plan import Plan
from ..console.access import VISITOR_COOKIE, visitor_id
from ..console.server import serving
from ..hub import Hub
from ..narration import narrate
from ..session import Session
from ..settings import load_settings
from ..station import Station

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

VIEWERS_OF_EACH_PHONE = (3, 3, 2, 2)
PAUSES = 7

# Notes when each count of events is about to be painted.
WATCH_EVENTS = """() => {
  const stage = document.querySelector("[data-events]");
  window.painted = [];
  new MutationObserver(() => {
    const count = Number(stage.dataset.events);
    requestAnimationFrame(() => painted.push([count, Date.now() / 1000]));
  }).observe(stage, { attributeFilter: ["data-events"] });
}"""
# Milliseconds from a click on Pause to the frame that says "paused".
TIME_A_PAUSE = """() => new Promise((resolve) => {
  const clicked = performance.now();
  const look = () => document.querySelector("#now .paused") ? resolve(performance.now() - clicked) : again();
  const again = () => requestAnimationFrame(look);
  document.querySelector("[data-post=pause]").click();
  again();
})"""


class Visitor:
    """One demo phone, and the pages that watch it."""

    def __init__(self, hub: Hub, browser: "Browser", url: str) -> None:
        self.hub, self.url = hub, url
        self.context = browser.new_context(viewport={"width": 1366, "height": 768})
        self.context.set_default_timeout(120_000)
        self.watch_with(1)
        cookie = next(cookie for cookie in self.context.cookies() if cookie.get("name") == VISITOR_COOKIE)
        self.station: Station = hub.station(visitor_id(cookie.get("value", "")))

    def watch_with(self, count: int) -> None:
        for page in self.context.pages[count:]:
            page.close()
        while len(self.context.pages) < count:
            page = self.context.new_page()
            page.goto(self.url)
            page.wait_for_selector("[data-status]")

    def run(self, *steps: dict[str, object]) -> Session:
        plan = Plan.model_validate({"goals": [{"steps": steps}]}) if steps else None
        return self.hub.start(self.station, Order("Look through the settings", "auto", plan=plan))

    def browse(self, rounds: int) -> Session:
        there_and_back = (_tap("Display", "Screen timeout"), {"action": "back", "expect": _shows("Search settings")})
        assert self.station.demo
        self.station.demo.reset()
        return self.run({"action": "open_app", "text": "Settings"}, *there_and_back * rounds)

    def captures_a_second(self, seconds: float = 3) -> float:
        assert self.station.demo
        self.station.demo.calls.clear()
        time.sleep(seconds)
        return sum(call.method == "takeScreenshot" for call in list(self.station.demo.calls)) / seconds


def measure() -> dict[str, float]:
    from playwright.sync_api import sync_playwright

    figures = {"start_up_s": statistics.median(_start_up() for _ in range(3))}
    # A socket that never accepts is a provider that never answers.
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as silent:
        provider = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        settings = load_settings(
            data_dir=folder, demo=True, vlm=False, routines=False, base_url=provider, api_key="none"
        )
        with Hub(settings) as hub, serving(hub) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            first = Visitor(hub, browser, url)
            figures |= _one_viewer(first) | _stream(first)
            figures |= _crowd([first, *(Visitor(hub, browser, url) for _ in VIEWERS_OF_EACH_PHONE[1:])])
    return figures


def _start_up() -> float:
    """From the command to its first page."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--demo", "--no-browser", "--host", "127.0.0.1", "--port", "0", "--data-dir", folder]
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-m", "ecoagent.app", *options], stdout=subprocess.PIPE) as console:
            try:
                assert console.stdout
                (address,) = re.findall(r"http://\S+", console.stdout.readline().decode())
                httpx.get(address, timeout=60, trust_env=False, follow_redirects=True)
                return time.perf_counter() - began
            finally:
                console.terminate()


def _one_viewer(visitor: Visitor) -> dict[str, float]:
    (page,) = visitor.context.pages
    visitor.browse(1).join()  # loads the models of the matcher and the recogniser
    page.wait_for_selector("[data-active=false]")
    page.evaluate(WATCH_EVENTS)
    session = visitor.browse(10)
    session.join()
    delays = _delays(page, session)
    asking = visitor.run()
    page.wait_for_selector("text=Waiting for the planner >> visible=true")
    pauses = _pauses(page)
    asking.stop()
    return {
        "event_to_page_ms": statistics.median(delays),
        "event_to_page_p95_ms": statistics.quantiles(delays, n=20)[-1],
        "pause_during_cloud_call_ms": statistics.median(pauses),
        "pause_during_cloud_call_worst_ms": max(pauses),
    }


def _stream(visitor: Visitor) -> dict[str, float]:
    """With the stopwatch running, so that every frame differs."""
    (page,) = visitor.context.pages
    visitor.run({"action": "open_app", "text": "Clock"}, _tap("Stopwatch", "Start"), _tap("Start", "Pause")).join()
    count = "[document.querySelector('#screen').framesShown, performance.now() / 1000]"
    frames_before, began = page.evaluate(count)
    captures = visitor.captures_a_second()
    frames, ended = page.evaluate(count)
    figures = {"frames_a_second": (frames - frames_before) / (ended - began), "captures_a_second_1_viewer": captures}
    for viewers in (3, 0):
        visitor.watch_with(viewers)
        time.sleep(1)
        figures[f"captures_a_second_{viewers}_viewers"] = visitor.captures_a_second()
    return figures


def _crowd(visitors: list[Visitor]) -> dict[str, float]:
    """Ten viewers of four running phones. An event is lost if a page's Activity list ends without its line."""
    for visitor, viewers in zip(visitors, VIEWERS_OF_EACH_PHONE, strict=True):
        visitor.run({"action": "home"}).join()
        visitor.watch_with(viewers)
        for page in visitor.context.pages:
            page.get_by_role("button", name="Activity").click()
            page.evaluate(WATCH_EVENTS)
    sessions = [visitor.browse(20) for visitor in visitors]
    pauses = _pauses(visitors[0].context.pages[0])
    delays, lost = [], 0
    for visitor, session in zip(visitors, sessions, strict=True):
        session.join()
        state = session.snapshot()
        lines = sum(bool(narrate(event, state)) for event in session.events)
        for page in visitor.context.pages:
            delays += _delays(page, session)
            lost += lines - page.locator(".activity li").count()
    return {
        "crowd_runs_succeeded": sum(session.snapshot().status == "succeeded" for session in sessions),
        "crowd_events_delivered": len(delays),
        "crowd_events_lost": lost,
        "crowd_event_to_page_ms": statistics.median(delays),
        "crowd_pause_ms": statistics.median(pauses),
        "crowd_pause_worst_ms": max(pauses),
    }


def _delays(page: "Page", session: Session) -> list[float]:
    """For each event, the milliseconds from its making, before it is stored, to the first paint that includes it."""
    page.wait_for_function("count => painted.at(-1)?.[0] === count", arg=len(session.events))
    painted = page.evaluate("painted")
    return [
        1000 * (next(at for count, at in painted if count > index and at >= event.at) - event.at)
        for index, event in enumerate(session.events)
    ]


def _pauses(page: "Page") -> list[float]:
    times = []
    for _ in range(PAUSES):
        page.wait_for_selector("[data-post=pause]")
        page.wait_for_timeout(500)
        times.append(page.evaluate(TIME_A_PAUSE))
        page.evaluate("document.querySelector('[data-post=resume]').click()")
    return times


def _shows(label: str) -> dict[str, object]:
    return {"say": f"{label} is shown", "checks": [{"is": "shown", "any": [label]}]}


def _tap(label: str, then: str) -> dict[str, object]:
    return {"action": "tap", "target": {"say": label, "labels": [label]}, "expect": _shows(then)}


if __name__ == "__main__":
    print(json.dumps({name: round(value, 2) for name, value in measure().items()}, indent=2))
