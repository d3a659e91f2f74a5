"""The History tab: search past runs, step through one, export it, delete it or run it again."""

from typing import Any, Literal

import gradio as gr
from fastapi import APIRouter, Request, Response

from ...agents.state import RunState
from ..audit.export import Export
from ..audit.listing import PAGE_SIZE, run_list
from ..audit.pages import page
from ..audit.trace import Trace
from ..hub import Hub
from ..runs.rerun import request_again
from ..runs.station import Station
from .access import owner_of
from .listing import on_confirmed, panel, picker
from .shared import NotFound, download, on_open, own_run, plainly, start_run_on

DELETE = "Delete this run with its screenshots, requests and replies? This cannot be undone."


def build(hub: Hub) -> None:
    offset = gr.State(0)
    chosen = gr.Textbox(visible=False)  # a run's id
    with gr.Column() as overview:
        search = gr.Textbox(
            label="Search runs", placeholder="Search tasks, answers and outcomes", container=False, max_lines=1
        )
        runs = picker()
        with gr.Row(elem_classes="toolbar"):
            newer, older = gr.Button("← Newer", visible=False), gr.Button("Older →", visible=False)
    with gr.Column(visible=False) as detail:
        with gr.Row(elem_classes="toolbar"):
            back = gr.Button("← All runs")
            resume = gr.Button("Resume", variant="primary", visible=False)
            again = gr.Button("Run again")
            delete = gr.Button("Delete run", variant="stop")
            export = panel()
        replay = panel("import('/ui/js/replay.js').then(replay => replay.mountReplay(element))")

    @plainly
    def show_list(request: gr.Request, words: str, first: int = 0, turn: int = 0) -> dict[Any, Any]:
        html, first, total = run_list(hub.store, owner_of(request), words, first + turn * PAGE_SIZE)
        paged = total > PAGE_SIZE
        return {
            overview: gr.update(visible=True),
            detail: gr.update(visible=False),
            runs: html,
            offset: first,
            newer: gr.update(visible=paged, interactive=first > 0),
            older: gr.update(visible=paged, interactive=first + PAGE_SIZE < total),
            replay: "",
        }

    @plainly
    def show_run(request: gr.Request, picked: gr.EventData) -> dict[Any, Any]:
        run = own_run(hub, request, picked.id)
        return {
            overview: gr.update(visible=False),
            detail: gr.update(visible=True),
            chosen: run.id,
            resume: gr.update(visible=run.status == "interrupted"),
            export: page("history/export.html", run_id=run.id),
            replay: page("history/replay.html", run_id=run.id, trace=Trace(hub.store.events(run.id))),
        }

    @plainly
    def delete_run(request: gr.Request, confirmed: bool, run_id: str, words: str, first: int) -> Any:
        if not confirmed:
            return gr.skip()
        hub.store.delete(own_run(hub, request, run_id).id)
        return show_list(request, words, first)

    def run_again(station: Station, owner: str, run_id: str) -> None:
        hub.start(station, request_again(RunState.of(hub.store.events(_owned(hub, owner, run_id))), hub.settings.mode))

    def resume_run(station: Station, owner: str, run_id: str) -> None:
        hub.resume(station, _owned(hub, owner, run_id))

    listed = [overview, detail, runs, offset, newer, older, replay]
    on_open(show_list, [search], listed)
    search.change(show_list, search, listed, show_progress="hidden", trigger_mode="always_last")
    for button, turn in ((newer, -1), (back, 0), (older, 1)):
        button.click(show_list, [search, offset, gr.State(turn)], listed, show_progress="hidden")
    runs.select(show_run, None, [overview, detail, chosen, resume, export, replay], show_progress="hidden")
    on_confirmed(delete, DELETE, delete_run, [chosen, search, offset], listed)
    start_run_on(hub, again.click, run_again, [chosen])
    start_run_on(hub, resume.click, resume_run, [chosen])


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()

    @router.get("/runs/{run_id}/export")
    def export(request: Request, run_id: str, form: Literal["html", "jsonl"], with_values: bool = False) -> Response:
        run = Export(hub.store, [own_run(hub, request, run_id).id], with_values)
        name = f"ecoagent-{run_id}{'-with-values' if with_values else ''}.{form}"
        if form == "html":
            return download(run.html(), name, "text/html")
        return download(run.json_lines(), name, "application/jsonl")

    return router


def _owned(hub: Hub, owner: str, run_id: str) -> str:
    if (run := hub.store.run(run_id)) and run.owner == owner:
        return run.id
    raise NotFound("There is no such run. Choose another from the history.")
