"""The Maps tab: read, delete, export and import what the device remembers of each app."""

from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import APIRouter, Request, Response

from ...agents.maps import AppMap
from ...db.maps import MapShelf
from ...device.errors import UserError
from ..audit.pages import page
from ..hub import Hub
from ..maps.file import map_text, read_map_file
from .access import owner_of
from .listing import on_confirmed, panel, picker
from .shared import NotFound, download, on_open, plainly

DELETE = "Delete this map? The app's pages are learned again as they are visited."
FOLLOWING_LINKS = """element.addEventListener("click", ({ target }) => {
  const page = element.querySelector(`[data-page="${target.closest("[data-to]")?.dataset.to}"]`);
  page?.focus({ preventScroll: true });
  page?.scrollIntoView({ block: "nearest" });
})"""


def build(hub: Hub) -> None:
    chosen = gr.Textbox(visible=False)  # a map's key
    with gr.Row():
        with gr.Column(scale=1, min_width=300):
            shelf = picker()
            upload = gr.UploadButton("Import a map", file_types=[".json"], size="md")
        with gr.Column(scale=3, visible=False, elem_id="map") as detail:
            heading = panel()
            with gr.Row(elem_classes="toolbar"):
                delete = gr.Button("Delete map", variant="stop")
                export = panel()
            pages = panel(FOLLOWING_LINKS)

    @plainly
    def show(request: gr.Request, key: str) -> dict[Any, Any]:
        maps = {_key(one): one for demo in (False, True) for one in hub.store.maps(owner_of(request), demo).list()}
        key = key if key in maps else next(iter(maps), "")
        listed = {shelf: page("maps/list.html", maps=maps, chosen=key, in_use=hub.settings.maps), chosen: key}
        if not key:
            return listed | {detail: gr.update(visible=False)}
        return listed | {
            detail: gr.update(visible=True),
            heading: page("maps/heading.html", map=maps[key]),
            export: page("maps/export.html", key=key),
            pages: page("maps/pages.html", map=maps[key]),
        }

    def pick(request: gr.Request, picked: gr.EventData) -> dict[Any, Any]:
        return show(request, picked.id)

    @plainly
    def remove(request: gr.Request, confirmed: bool, key: str) -> Any:
        if not confirmed:
            return gr.skip()
        maps, package = _find(hub, owner_of(request), key)
        maps.delete(package)
        return show(request, "")

    @plainly
    def take_in(request: gr.Request, path: str) -> dict[Any, Any]:
        return show(request, _key(_import(hub, owner_of(request), Path(path))))

    shown = [shelf, detail, chosen, heading, export, pages]
    on_open(show, [chosen], shown)
    shelf.select(pick, None, shown, show_progress="hidden")
    upload.upload(take_in, upload, shown, show_progress="hidden")
    on_confirmed(delete, DELETE, remove, [chosen], shown)


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()

    @router.get("/maps/{key:path}")
    def export(request: Request, key: str) -> Response:
        maps, package = _find(hub, owner_of(request), key)
        if not (app_map := maps.get(package)):
            raise NotFound("There is no such map. It may have been deleted: choose another from the list.")
        return download(map_text(app_map), f"map-{'demo-' * app_map.demo}{package}.json", "application/json")

    return router


def _key(app_map: AppMap) -> str:
    return f"{'demo' if app_map.demo else 'real'}/{app_map.package}"


def _find(hub: Hub, owner: str, key: str) -> tuple[MapShelf, str]:
    phones, _, package = key.partition("/")
    return hub.store.maps(owner, phones == "demo"), package


def _import(hub: Hub, owner: str, upload: Path) -> AppMap:
    try:
        app_map = read_map_file(upload)
    finally:
        upload.unlink(missing_ok=True)  # Gradio's copy, which it would go on serving
    if not hub.store.maps(owner, app_map.demo).add(app_map):
        raise UserError(f"There is a map of {app_map.package} already. Delete it first if you want this one instead.")
    return app_map
