"""The Audit tab: what the phone showed beside what the cloud got, the search over all runs, and the ledger's check."""

from typing import Any

import gradio as gr

from ..audit.pages import page, when
from ..audit.search import was_sent
from ..audit.trace import Trace
from ..hub import Hub
from .access import owner_of
from .listing import panel, picker
from .shared import on_open, own_run, plainly

RECENT_RUNS = 100


def build(hub: Hub) -> None:
    with gr.Row(elem_classes="toolbar"):
        value = gr.Textbox(
            label="Was this value ever sent?",
            placeholder="Was this value ever sent? Try a name, a number or an address",
            container=False,
            max_lines=1,
            html_attributes=gr.InputHTMLAttributes(autocomplete="off", spellcheck=False),
        )
        search = gr.Button("Search all requests", variant="primary")
        verify = gr.Button("Verify the ledger")
    finding = picker()
    with gr.Row(elem_classes="toolbar"):
        chosen = gr.Dropdown(
            [], label="Run to audit", container=False, allow_custom_value=True, interactive=True, elem_id="audited-run"
        )
        export = panel()
    requests = panel()

    def show(request: gr.Request, run_id: str | None) -> dict[Any, Any]:
        recent, _ = hub.store.runs(owner_of(request), limit=RECENT_RUNS)
        run = own_run(hub, request, run_id) if run_id else next(iter(recent), None)
        if not run:
            return {chosen: gr.update(visible=False), export: "", requests: page("audit/run.html")}
        listed = {one.id: f"{when(one.started_at)} · {one.task[:90]}" for one in (*recent, run)}
        return {
            chosen: gr.update(choices=[(label, key) for key, label in listed.items()], value=run.id, visible=True),
            export: page("history/export.html", run_id=run.id),
            requests: page("audit/run.html", run_id=run.id, trace=Trace(hub.store.events(run.id))),
        }

    @plainly
    def show_latest(request: gr.Request) -> dict[Any, Any]:
        return show(request, None) | {finding: ""}

    @plainly
    def show_hit(request: gr.Request, picked: gr.EventData) -> dict[Any, Any]:
        return show(request, picked.id)

    @plainly
    def look_for(request: gr.Request, text: str) -> str:
        return page("audit/answer.html", answer=was_sent(hub.store.ledger, text, owner_of(request)))

    @plainly
    def check(request: gr.Request) -> str:
        return page("audit/verified.html", result=hub.store.ledger.verify(), visitor=bool(owner_of(request)))

    shown = [chosen, export, requests]
    on_open(show_latest, None, [*shown, finding])
    chosen.select(plainly(show), chosen, shown, show_progress="hidden")
    finding.select(show_hit, None, shown, show_progress="hidden")
    gr.on([search.click, value.submit], look_for, value, finding, show_progress="minimal")
    verify.click(check, None, finding, show_progress="minimal")
