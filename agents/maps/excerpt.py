"""The part of a map that a task needs, as text for the planner."""

from collections.abc import Callable, Mapping

from ..plans import Target
from .model import AppMap, Control, MapPage

MOST_PAGES, MOST_CONTROLS = 8, 20


def names_in(app_map: AppMap) -> set[str]:
    return {name for page in app_map.pages for name in _names(page) if name}


class Excerpt:
    def __init__(self, app_map: AppMap, nearness: Mapping[str, float], here: MapPage | None) -> None:
        """`nearness` is that of its names to the task. The planner sees the page `here` anyway."""
        self._map, self._nearness, self._here, self._routes = app_map, nearness, here, app_map.around(here)

    def text(self, room: int, handle: Callable[[Target], str]) -> str:
        """The pages that are nearest to the task and the ways to them, within `room` bytes."""
        pages = [page for page in self._map.pages if page.id in self._routes and page is not self._here]
        chosen: list[MapPage] = []
        for page in sorted(pages, key=self._worth, reverse=True)[:MOST_PAGES]:
            if len(self._lines([*chosen, page], lambda target: "@00").encode()) <= room:
                chosen.append(page)
        return self._lines(chosen, handle)

    def _worth(self, page: MapPage) -> float:
        way = self._routes[page.id]
        names = [*_names(page), *(control.name for _, control in way[-1:])]
        best, *others = sorted((self._nearness.get(name, 0) for name in names), reverse=True)
        return best + sum(others[:2]) / 4 + 0.2 / (1 + len(way))

    def _lines(self, whole: list[MapPage], handle: Callable[[Target], str]) -> str:
        ways = [step for page in whole for step in self._routes[page.id]]
        shown, lines, told = {page.id for page in whole} | {page.id for page, _ in ways}, [], set()
        for page in (page for page in self._map.pages if page.id in shown):
            links = [one for one in page.controls if {one.tap, one.long_press} & shown and one.key not in told]
            others = [one for one in page.controls if page in whole and one not in links and one.key not in told]
            others.sort(key=lambda one: (-self._nearness.get(one.name, 0), one.sort == "text"))
            chosen = [*links, *others][:MOST_CONTROLS]
            told |= {one.key for one in chosen if one.sort == "tab"}  # a bar of tabs is on many pages
            entries = (_entry(one, page, shown, handle) for one in page.controls if one in chosen)
            notes = [page.title, "(dialog)" * page.dialog, "(the screen now)" * (page is self._here)]
            lines.append(f"{' '.join([page.id, *filter(None, notes)])}: {' | '.join(entries)}")
        return "\n".join(lines)


def _names(page: MapPage) -> list[str]:
    return [page.title, *(control.name for control in page.controls)]


def _entry(control: Control, page: MapPage, shown: set[str], handle: Callable[[Target], str]) -> str:
    name = control.name or (f"#{control.id}" if control.id else "")
    if control.sort == "content":
        name = "[owner's rows]"
    elif control.at and not name and control.sort != "field":
        name = f"{handle(control.target.model_copy(update={'page': page.id}))} ({control.place})"
    if control.sort in ("field", "switch", "slider", "wheel") or not name:
        name = f"{name} ({control.sort})".strip()
    leads = {">": control.tap, " hold>": control.long_press}
    return name + "".join(how + to for how, to in leads.items() if to in shown and to)
