"""The part of a map that a task needs, as text for the planner."""

from collections.abc import Callable, Mapping

from ..plans import Target
from .model import AppMap, Control, MapPage

MOST_LISTED = 24  # controls of one page


def names_in(app_map: AppMap) -> set[str]:
    return {name for page in app_map.pages for name in (page.title, *(one.name for one in page.controls)) if name}


def excerpt(
    app_map: AppMap, nearness: Mapping[str, float], here: MapPage | None, handle: Callable[[Target], str], room: int
) -> str:
    """The pages nearest to the task and the ways to them, within `room` bytes. The planner sees `here` anyway."""
    routes = app_map.routes(app_map.first_pages)

    def worth(page: MapPage) -> float:
        own = sorted(
            (nearness.get(name, 0) for name in (page.title, *(one.name for one in page.controls))), reverse=True
        )
        ways_in = [nearness.get(control.name, 0) for _, control in routes.get(page.id, [])[-1:]]
        return max([*own[:1], *ways_in]) + sum(own[1:3]) / 4 + 0.15 * (page in app_map.first_pages)

    def text(whole: list[MapPage]) -> str:
        ways = [step for page in whole for step in routes.get(page.id, [])]
        shown = {page.id for page in whole} | {page.id for page, _ in ways}
        lines = []
        for page in (page for page in app_map.pages if page.id in shown):
            links = [one for one in page.controls if {one.tap, one.long_press} & shown]
            ranked = sorted(
                page.controls, key=lambda one: (one not in links, -nearness.get(one.name, 0), one.sort == "text")
            )
            chosen = ranked[:MOST_LISTED] if page in whole and page is not here else links
            entries = (_entry(one, page, shown, handle) for one in page.controls if one in chosen)
            notes = [page.title, "(dialog)" * page.dialog, "(the screen now)" * (page is here)]
            lines.append(f"{' '.join([page.id, *filter(None, notes)])}: {' | '.join(entries)}")
        return "\n".join(lines)

    chosen: list[MapPage] = []
    for page in sorted(app_map.pages, key=worth, reverse=True):
        if len(text([*chosen, page]).encode()) <= room:
            chosen.append(page)
    return text(chosen)


def _entry(control: Control, page: MapPage, shown: set[str], handle: Callable[[Target], str]) -> str:
    name = control.name or (f"#{control.id}" if control.id else "")
    if control.sort == "content":
        name = "[the owner's rows]"
    elif control.at and control.sort != "field":
        name = f"{handle(control.target.model_copy(update={'page': page.id}))} {name or f'({control.place})'}"
    if control.sort in ("field", "switch", "slider", "wheel") or not name:
        name = f"{name} ({control.sort})".strip()
    leads = {">": control.tap, " hold>": control.long_press}
    return name + "".join(how + to for how, to in leads.items() if to in shown and to)
