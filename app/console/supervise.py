"""The Console tab: a form that starts a run, around which the live panels are drawn."""

import gradio as gr
from fastapi import APIRouter

from ...agents.events import Mode
from ...agents.order import Order
from ...agents.plan_reader import read_plan
from ...device.errors import UserError
from ..demo.samples import SAMPLES
from ..hub import Hub
from . import actions, feed, plans
from .access import owner_of
from .render import render
from .shared import plainly

MODES = [("Ask before each plan", "supervised"), ("Ask before each action", "step"), ("Ask only when risky", "auto")]
DWELL = 0.6  # seconds for which a target is outlined before it is touched


def build(hub: Hub) -> None:
    stage = gr.HTML(
        html_template=render("console/stage.html"),
        js_on_load="import('/ui/js/console.js').then(console => console.mount(element))",
        apply_default_css=False,
        elem_id="stage",
    )
    with stage, gr.Column(elem_id="composer"):
        _composer(hub)


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()
    for module in (feed, actions, plans):
        router.include_router(module.routes(hub))
    return router


def _composer(hub: Hub) -> None:
    with gr.Row(elem_id="ask"):
        task = gr.Textbox(
            label="Task", placeholder="What should the phone do?", container=False, max_lines=3, elem_id="task"
        )
        choices = [("Sample tasks", ""), *((sample.title, sample.task) for sample in SAMPLES)]
        samples = gr.Dropdown(choices, label="Sample tasks", container=False, filterable=False, elem_id="samples")
        run = gr.Button("Run", variant="primary", elem_id="run")
    preview = gr.HTML(render("console/preview.html"), apply_default_css=False, elem_classes="eco", elem_id="preview")
    with gr.Row(elem_id="options"):
        mode = gr.Dropdown(
            MODES, value=hub.settings.mode, label="Mode", container=False, filterable=False, elem_id="mode"
        )
        switches = [
            gr.Checkbox(True, label="Show each target first", container=False),
            hold := gr.Checkbox(hub.settings.hold, label="Hold before sending", container=False),
            gr.Checkbox(label="Allow risky actions", container=False),
            gr.Checkbox(label="Send the first screenshot, masked", container=False),
        ]

    def saved_defaults() -> tuple[Mode, gr.Checkbox]:
        """Holding that is switched on in the settings applies to every run."""
        return hub.settings.mode, gr.Checkbox(hub.settings.hold, interactive=not hub.settings.hold)

    gr.on(None, saved_defaults, [], [mode, hold], show_progress="hidden", queue=False)

    def show_preview(request: gr.Request, text: str) -> str:
        try:
            return render("console/preview.html", cloud_task=hub.preview(text, owner_of(request)))
        except UserError as error:
            return render("console/preview.html", problem=error)

    task.change(show_preview, task, preview, show_progress="hidden", trigger_mode="always_last", queue=False)
    samples.select(
        None, [samples, task], [task, samples], js="(sample, task) => [ecoagent.stageSample(sample) || task, '']"
    )

    @plainly
    def start(request: gr.Request, serial: str, draft: str, text: str, mode: Mode, *ticked: bool) -> None:
        show_targets, hold, allow_risky, first_screenshot = ticked
        order = Order(
            text,
            mode,
            plan=read_plan(draft) if draft else None,
            allow_risky=allow_risky,
            hold=hold,
            first_screenshot=first_screenshot,
            dwell=DWELL * show_targets,
        )
        hub.start(hub.station(owner_of(request), serial or None), order)

    from_page = [gr.Textbox(visible=False), gr.Textbox(visible=False)]
    started = gr.on(
        [run.click, task.submit],
        start,
        [*from_page, task, mode, *switches],
        js="async (_, __, ...form) => [ecoagent.serial, await ecoagent.draft(), ...form]",
        concurrency_limit=None,
    )
    # Sending a screenshot is agreed to for one run only.
    started.success(None, None, switches[-1], js="() => (ecoagent.started(), false)")
