"""The Benchmark tab: runs the tasks on demo phones of their own, and shows the figures as a table and a chart."""

import json
import threading
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import gradio as gr
from fastapi import APIRouter, Response

from ...device.errors import UserError
from ..hub import Hub
from ..settings import Settings
from ..setup.addresses import shown
from .access import may_configure
from .listing import panel
from .render import render
from .shared import NotFound, download, on_open, plainly

TASKS = [("All tasks", "all"), ("Tuning tasks", "tuning"), ("Held-out tasks", "held-out")]


@dataclass
class Benchmark:
    """A console runs one at a time, and every page shows the latest."""

    settings: Settings
    tasks: str
    seed: int
    ablation: bool
    done: int = 0
    total: int = 0
    running: bool = True
    problem: str = ""
    report: dict[str, Any] | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def run(self, hub: Hub) -> None:
        from ..bench.report import report
        from ..bench.trials import choose, run_trials

        try:
            self.problem = "EcoAgent hit a bug. Its log has the details."
            trials = run_trials(
                self.settings,
                choose(self.tasks),
                seed=self.seed,
                ablation=self.ablation,
                models=hub.models,
                progress=self._advance,
                stop=self.stop,
            )
            self.report, self.problem = report(trials, self.settings) if trials else None, ""
            if self.report and self.done < self.total:
                self.report["notes"].insert(0, f"Stopped after {self.done} of {self.total} runs.")
        except UserError as error:
            self.problem = str(error)
        finally:
            self.running = False

    def _advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total


_latest: WeakKeyDictionary[Hub, Benchmark] = WeakKeyDictionary()
_starting = threading.Lock()


def build(hub: Hub) -> None:
    about = panel()
    with gr.Row(elem_classes="toolbar", visible=may_configure(hub.settings)):
        tasks = gr.Radio(TASKS, value="all", label="Tasks", container=False)
        seed = gr.Number(0, label="Seed", precision=0, minimum=0, elem_id="benchmark-seed")
        ablation = gr.Checkbox(label="With the ablation", container=False)
        start = gr.Button("Run the benchmark", variant="primary")
        stop = gr.Button("Stop the benchmark", variant="stop", visible=False)
    result = panel()
    timer = gr.Timer(0.5, active=False)

    def show() -> dict[Any, Any]:
        benchmark, settings = _latest.get(hub), hub.settings
        running = bool(benchmark and benchmark.running)
        provider = settings.has_provider and (shown(settings.base_url, settings) or "OpenAI")
        return {
            start: gr.update(visible=not running),
            stop: gr.update(visible=running),
            timer: gr.Timer(active=running),
            about: render(
                "benchmark/about.html", allowed=may_configure(settings), provider=provider, model=settings.model
            ),
            result: render("benchmark/result.html", benchmark=benchmark, running=running),
        }

    @plainly
    def start_benchmark(which: str, number: int | None, ablate: bool) -> dict[Any, Any]:
        _start(hub, Benchmark(hub.settings, which, number or 0, ablate))
        return show()

    def stop_benchmark() -> dict[Any, Any]:
        if benchmark := _latest.get(hub):
            benchmark.stop.set()
        return show()

    live = [start, stop, timer, about, result]
    on_open(show, None, live)
    timer.tick(show, None, live, show_progress="hidden")
    start.click(start_benchmark, [tasks, seed, ablation], live, show_progress="hidden")
    stop.click(stop_benchmark, None, live, show_progress="hidden")


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()

    @router.get("/benchmark.json")
    def figures() -> Response:
        if not ((benchmark := _latest.get(hub)) and benchmark.report):
            raise NotFound("There are no figures yet. Run the benchmark first.")
        return download(json.dumps(benchmark.report, indent=1), "benchmark.json", "application/json")

    return router


def _start(hub: Hub, benchmark: Benchmark) -> None:
    if not may_configure(hub.settings):
        raise UserError("A demo's visitors cannot run the benchmark. Install EcoAgent and run `ecoagent bench`.")
    if benchmark.seed and not hub.settings.has_provider:
        raise UserError("Replies are recorded only for seed 0. Use that, or choose a provider under Setup.")
    with _starting:
        if hub in _latest and _latest[hub].running:
            raise UserError("A benchmark is running already. Wait for its end, or stop it.")
        _latest[hub] = benchmark
    threading.Thread(target=benchmark.run, args=[hub], daemon=True).start()
