"""Kills `ecoagent run` at random moments, compares its record with what really left it, and resumes it.

The phone and the provider live in this process, so they know what they received whatever happens to the other.
"""

import json
import os
import random
import re
import subprocess
import time
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Self

from ...agents import events as ev
from ...agents.plans import Plan
from ...agents.state import RunState
from ...db.store import Store
from ...device.demo import DemoAdbServer
from ...device.errors import UserError
from ..hub import Hub
from ..settings import Settings
from .rig import Figures, ScriptedCloud, plan_of, scratch, started, step
from .trials import see_through

TASK = "Turn on the dark theme, then answer my bank's message"
# Done twice, the switch would be off again and the message sent twice.
ROUTE = [
    step("open_app", "Settings", shown="Search settings"),
    step("tap", "Display", shown="Screen timeout"),
    step("tap", "Dark theme", on="Dark theme"),
    step("open_app", "Messages", shown="Start chat"),
    step("tap", "72166", shown="Send SMS"),
    step("type", "Text message", "Thanks", field="Thanks"),
    step("tap", "Send SMS", shown="Thanks"),
]
WRONG_GUESS = step("tap", "Sepia filter", on="Sepia filter")
# What the phone receives for each action. The only field that is typed into has to be tapped first.
CALLS = {"open_app": ["shell"], "tap": ["click"], "type": ["click", "clearInputText", "pasteClipboard"]}
CHECKS = (
    "every action is recorded",
    "every request is recorded",
    "the chain verifies",
    "it shows as interrupted",
    "resuming finishes it",
    "no action is repeated",
)
TICK = 0.002


def planner(memory: str) -> Plan:
    """Guesses one label wrongly at first, and from then on plans what is left after the steps that passed."""
    if "So far:" not in memory:
        return plan_of([*ROUTE[:2], WRONG_GUESS, *ROUTE[3:]])
    return plan_of(ROUTE[len(re.findall(r": ok$", memory, re.MULTILINE)) :])


class Scene(ExitStack):
    """A new phone, provider and data folder for one run of the task."""

    def __enter__(self) -> Self:
        server = self.enter_context(DemoAdbServer())
        self.phone, self.cloud = server.add(), self.enter_context(closing(ScriptedCloud(planner)))
        self.settings = self.enter_context(scratch(adb=server.address, base_url=self.cloud.url))
        return self

    @property
    def progress(self) -> int:
        """Rises with the run's first screenshot, and then with each action and request."""
        return (self.settings.data_dir / "frames").exists() + len(self.phone.actions) + len(self.cloud.received)

    @contextmanager
    def running(self) -> Iterator[subprocess.Popen[str]]:
        """The process is killed when the block ends."""
        with started(self.settings, "run", TASK, "--mode", "auto", "--allow-risky") as process:
            yield process
        while self.phone.server_running:  # it ends with the connection, by when the phone has had all that was sent
            time.sleep(TICK)

    def wait(self, process: subprocess.Popen[str], progress: int, seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while self.progress < progress and process.poll() is None and time.monotonic() < deadline:
            time.sleep(TICK)
        if process.returncode:
            raise UserError(f"The run failed by itself:\n{process.communicate()[1]}")

    def record(self) -> tuple[str, list[ev.Event]]:
        with closing(Store(self.settings.data_dir)) as store:
            (run,), _ = store.runs()
            return run.id, store.events(run.id)

    def examine(self) -> list[str]:
        """The checks that fail. It resumes the run."""
        run_id, events = self.record()
        recorded = [call for event in events for call in _calls(event)]
        received = [call.method for call in self.phone.actions]
        sent = [json.loads(event.body)["messages"] for event in events if isinstance(event, ev.RequestSent)]
        requests = [*self.cloud.received]
        with Hub(self.settings) as hub:
            intact = not hub.store.ledger.verify().problems
            resumed = see_through(hub.resume(hub.attached_station(self.phone.serial), run_id))
            intact &= not hub.store.ledger.verify().problems
        data = self.phone.data
        done = data.settings["dark_theme"] and [message.text for message in data.messages].count("Thanks") == 1
        results = (
            received == recorded[: len(received)],
            requests == sent[: len(requests)],
            intact,
            RunState.of(events).status == "interrupted",
            resumed.status == "succeeded" and done,
            max(self._landed().values()) == 1,
        )
        return [check for check, held in zip(CHECKS, results, strict=True) if not held]

    def _landed(self) -> Counter[str]:
        """No two of the route's actions are alike. Emptying a field before pasting into it is only half of one."""
        return Counter(str(call) for call in self.phone.actions if call.method not in ("clearInputText", "swipe"))


def measure(settings: Settings, kills: int = 100) -> Figures:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(partial(kill, rehearse()), range(kills)))
    figures: Figures = {"kills": kills}
    figures |= {f"killed {phase}": count for phase, count in Counter(phase for phase, _ in outcomes).most_common()}
    figures |= {check: sum(check not in failed for _, failed in outcomes) for check in CHECKS}
    return figures | {
        "seeds that failed": ", ".join(str(n) for n, (_, failed) in enumerate(outcomes) if failed) or "none"
    }


def rehearse() -> list[float]:
    """When an undisturbed run makes each step of progress, and last when it ends."""
    with Scene() as scene, scene.running() as process:
        moments: list[float] = []
        while process.returncode is None:
            scene.wait(process, len(moments) + 1)
            moments += [time.time()] * (scene.progress - len(moments))
        return [*moments, scene.record()[1][-1].at]


def kill(rehearsal: list[float], seed: int) -> tuple[str, list[str]]:
    """What the run was doing, and the checks that fail. A kill that comes after the end is drawn again."""
    chance = random.Random(seed)
    while True:
        # Counting from the last sign of progress keeps the moment in its place on a slower or faster machine.
        moment = chance.uniform(rehearsal[0], rehearsal[-1])
        progress = bisect(rehearsal, moment)
        with Scene() as scene:
            with scene.running() as process:
                scene.wait(process, progress)
                scene.wait(process, progress + 1, moment - rehearsal[progress - 1])
            if (state := RunState.of(scene.record()[1])).status != "succeeded":
                return _phase(state), scene.examine()


def _phase(state: RunState) -> str:
    if not state.plan or state.setback:
        return "during the replan" if state.plan else "while planning"
    return "between an action and its verdict" if state.current and state.current.action else "before an action"


def _calls(event: ev.Event) -> list[str]:
    if isinstance(event, ev.Recovering):
        return ["swipe" if event.how.startswith("Scroll") else "click"]
    return CALLS[event.action] if isinstance(event, ev.ActionStarted) else []
