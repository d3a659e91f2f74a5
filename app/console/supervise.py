"""The Console tab: a form that starts a run, around which the live panels are drawn."""

import gradio as gr
from fastapi import APIRouter
from gradio.components import Component

from ...agents.cloud.admin import admin_policy
from ...agents.plans.reader import read_plan
from ...agents.request import Mode, RunRequest
from ..demo.samples import SAMPLES
from ..hub import Hub
from . import actions, feed, plans, preview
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
        task, run = _task_row()
        _start_on(hub, task, run, _options_row(hub))


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()
    for module in (feed, actions, plans, preview):
        router.include_router(module.routes(hub))
    return router


def _task_row() -> tuple[gr.Textbox, gr.Button]:
    with gr.Row(elem_id="ask"):
        task = gr.Textbox(
            label="Task", placeholder="What should the phone do?", container=False, max_lines=3, elem_id="task"
        )
        choices = [("Sample tasks", ""), *((sample.title, sample.task) for sample in SAMPLES)]
        samples = gr.Dropdown(choices, label="Sample tasks", container=False, filterable=False, elem_id="samples")
        run = gr.Button("Run", variant="primary", elem_id="run")
    empty = render("console/preview.html")
    gr.HTML(
        html_template=f'<div id="words" role="group" aria-label="What the cloud sees">{empty}</div>',
        js_on_load="import('/ui/js/preview.js').then(preview => preview.mount(element))",
        apply_default_css=False,
        elem_classes="eco",
        elem_id="preview",
    )
    task.change(None, js="() => { ecoagent.taskChanged?.() }")
    use_sample = "(sample, task) => [ecoagent.stageSample(sample) || task, '']"
    samples.select(None, [samples, task], [task, samples], js=use_sample)
    return task, run


def _options_row(hub: Hub) -> list[Component]:
    with gr.Row(elem_id="options"):
        mode = gr.Dropdown(
            MODES, value=hub.settings.mode, label="Mode", container=False, filterable=False, elem_id="mode"
        )
        show_targets = gr.Checkbox(True, label="Show each target first", container=False)
        hold = gr.Checkbox(hub.settings.hold, label="Hold before sending", container=False)
        allow_risky = gr.Checkbox(label="Allow risky actions", container=False)
        screenshot = gr.Checkbox(label="Send the first screenshot, masked", container=False)

    def saved_defaults() -> tuple[Mode, gr.Checkbox]:
        """Holding that is switched on in the settings applies to every run."""
        return hub.settings.mode, gr.Checkbox(hub.settings.hold, interactive=not hub.settings.hold)

    gr.on(None, saved_defaults, [], [mode, hold], show_progress="hidden", queue=False)  # when the page loads
    gr.on(
        None,
        lambda: gr.update(visible=admin_policy().allows("screenshots")),
        [],
        screenshot,
        show_progress="hidden",
        queue=False,
    )
    return [mode, show_targets, hold, allow_risky, screenshot]


def _start_on(hub: Hub, task: gr.Textbox, run: gr.Button, options: list[Component]) -> None:
    @plainly
    def start(request: gr.Request, serial: str, marked: str, draft: str, mode: Mode, *ticked: bool) -> None:
        show_targets, hold, allow_risky, screenshot = ticked
        given = preview.MarkedTask.model_validate_json(marked)
        asked = RunRequest(
            task=given.task,
            marks=given.marks,
            previewed=given.previewed,
            mode=mode,
            plan=read_plan(draft) if draft else None,
            allow_risky=allow_risky,
            hold=hold,
            first_screenshot=screenshot,
            dwell=DWELL * show_targets,
        )
        hub.start(hub.station(owner_of(request), serial or None), asked)

    from_page = """async (...inputs) =>
        [ecoagent.serial, ecoagent.markedTask(), await ecoagent.starting(), ...inputs.slice(3)]"""
    inputs = [*(gr.Textbox(visible=False) for _ in range(3)), *options]
    started = gr.on([run.click, task.submit], start, inputs, js=from_page, concurrency_limit=None)
    started.failure(None, js="() => { ecoagent.refused(); ecoagent.refreshPreview() }")
    started.success(None, js="() => { ecoagent.started() }")
    started.success(None, None, options[-1], js="() => false")  # a screenshot is agreed to for one run only
