"""Many steps in one console while a viewer follows its panels and its screen: memory and step times at both ends.

The demo phone, the provider and the viewer share the process, so their memory is counted too.
"""

import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from statistics import median

import psutil
from websockets import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from ...agents.plans import Plan
from ...agents.request import RunRequest
from ..console.access import VISITOR_COOKIE, visitor_id
from ..console.server import serving
from ..hub import Hub
from ..runs.station import Station
from ..settings import Settings
from .rig import Figures, ScriptedCloud, plan_of, scratch, step, step_seconds, tour
from .trials import see_through

# A page with no tree, so that OCR is loaded and counts towards the peak.
WEB_PAGE = [
    step("open_app", "Settings", shown="Search settings"),
    step("tap", "Tips & support", shown="How can we help you?"),
]


def measure(settings: Settings, runs: int = 11, length: int = 100) -> Figures:
    """One more run comes first, as the warm-up. `length` is the default limit of a run's steps."""
    with ExitStack() as stack:
        cloud = stack.enter_context(closing(ScriptedCloud(lambda _: tour(length))))
        own = stack.enter_context(scratch(demo=True, base_url=cloud.url, routines=False))
        hub = stack.enter_context(Hub(own))
        station, seen = stack.enter_context(_viewer(hub, stack.enter_context(serving(hub))))

        def run(number: int, plan: Plan | None = None) -> list[float]:
            assert station.demo
            station.demo.reset(number)
            return step_seconds(
                see_through(hub.start(station, RunRequest(task=f"Take tour {number}", mode="auto", plan=plan)))
            )

        run(0, plan_of(WEB_PAGE))
        run(0)
        warm, before = _megabytes(), seen.copy()
        seconds, processor = [], []
        for number in range(1, runs + 1):
            began = time.process_time()
            seconds.append(run(number))
            processor.append((time.process_time() - began) / length)
        end, seen = _megabytes(), seen - before
    quarter = max(length // 4, 1)
    return {
        "steps after the warm-up": sum(map(len, seconds)),
        "panel updates that the viewer got": seen["panels"],
        "frames that the viewer got": seen["screen"],
        "memory after the warm-up, MB": round(warm),
        "memory at the end, MB": round(end),
        "memory growth, %": round(100 * (end / warm - 1), 1),
        "peak memory, with OCR and no vision model, MB": round(_peak_bytes() / 1e6),
        "median step in the first run, s": round(median(seconds[0]), 3),
        "median step in the last run, s": round(median(seconds[-1]), 3),
        "processor time a step in the first run, s": round(processor[0], 3),
        "processor time a step in the last run, s": round(processor[-1], 3),
        "median step in the runs' first quarters, s": round(median(s for one in seconds for s in one[:quarter]), 3),
        "median step in the runs' last quarters, s": round(median(s for one in seconds for s in one[-quarter:]), 3),
    }


@contextmanager
def _viewer(hub: Hub, url: str) -> Iterator[tuple[Station, Counter[str]]]:
    """Opens the two websockets that the page opens. Yields its phone and a count of the messages on each."""
    seen: Counter[str] = Counter()

    def read(name: str, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                socket.send("{}")  # a page asks for each message
                socket.recv()
                seen[name] += 1

    with ExitStack() as stack:
        for name in ("panels", "screen"):
            address = f"{url.replace('http', 'ws')}/live/{name}"
            socket = stack.enter_context(
                connect(address, additional_headers={"Cookie": f"{VISITOR_COOKIE}=soak"}, proxy=None, max_size=None)
            )
            threading.Thread(target=read, args=[name, socket], daemon=True).start()
        yield hub.demo_station(visitor_id("soak")), seen


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 1e6


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
