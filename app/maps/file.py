"""A map as a JSON file."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...agents.maps import AppMap, Control
from ...device.errors import UserError

MAX_BYTES = 5_000_000
_PLACE = re.compile(r"(?:(?:top|middle|bottom)(?:-left|-right)?)?")
_ANDROID_NAME = re.compile(r"[\w.:/$-]{0,300}")


def map_text(app_map: AppMap) -> str:
    """Without the times of the visits, and without links to pages that have made room for others."""
    app_map = _renumbered(app_map)
    data = app_map.model_dump(exclude_defaults=True, exclude={"pages": {"__all__": {"seen_at"}}})
    return json.dumps({"format": app_map.format} | data, indent=2, ensure_ascii=False) + "\n"


def read_map_file(path: Path) -> AppMap:
    """Its names are checked when a run reads them. Nothing can vouch for the words of an id, so those are left out."""
    try:
        app_map = _renumbered(_checked(_data_in(path)))
    except UserError as error:
        raise UserError(f"{path.name} was not imported. {error}") from None
    for page in app_map.pages:
        page.seen_at = 0
        for control in filter(lambda control: control.id, page.controls):
            control.id, control.place = "", _place_of(control)
    return app_map


def _data_in(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"A map may have at most {MAX_BYTES // 10**6} MB.")
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)  # in UTF-8 or UTF-16, BOM or not
    except json.JSONDecodeError as error:
        raise UserError(f"Line {error.lineno} is not valid JSON: {error.msg}. Correct it there.") from None
    except (ValueError, RecursionError):
        raise UserError("It cannot be read as JSON. Save it as UTF-8 text.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise UserError(f"The key {repeated[0][:40]!r} stands twice in one object. Remove one.")
    return dict(pairs)


def _checked(data: Any) -> AppMap:
    if not (isinstance(data, dict) and data.get("pages")):
        raise UserError('A map is one object with a "package" and its "pages". Choose a file from Export map.')
    try:
        app_map = AppMap.model_validate(data, extra="forbid")
        faults = [*_faults(app_map)]
    except ValidationError as error:
        faults = [f"{_where(fault['loc'])}: {fault['msg']}." for fault in error.errors()]
        app_map = None
    if faults or not app_map:
        raise UserError(" ".join(faults[:3]) + (f" There are {len(faults)} faults in all." if faults[3:] else ""))
    return app_map


def _where(path: tuple[int | str, ...]) -> str:
    """Such as "At pages 2, controls 5, sort", counting from 1."""
    return "At" + "".join(f" {part + 1}," if isinstance(part, int) else f" {part[:40]}" for part in path).rstrip(",")


def _faults(app_map: AppMap) -> Iterator[str]:
    ids = Counter(page.id for page in app_map.pages)
    yield from (f"{times} pages have the id {page_id}." for page_id, times in ids.items() if times > 1)
    for page in app_map.pages:
        for number, control in enumerate(page.controls, 1):
            which, at = f"Control {number} of page {page.id}", control.at
            for link in {control.tap, control.long_press} - {None, *ids}:
                yield f"{which} leads to {link}, and there is no such page."
            if not _PLACE.fullmatch(control.place):
                yield f'{which} has a "place" that is none, unlike "top-left" or "middle".'
            if at and not (_ANDROID_NAME.fullmatch(at.id + at.kind) and max(abs(at.x), abs(at.y)) < 10_000):
                yield f'{which} has an "at" that is no view\'s id, class and position.'


def _renumbered(app_map: AppMap) -> AppMap:
    """From P1 on and in the same order, which says which page lies deeper."""
    app_map = app_map.model_copy(deep=True)
    in_order = sorted(app_map.pages, key=lambda page: int(page.id[1:]))
    ids: dict[str | None, str] = {page.id: f"P{number}" for number, page in enumerate(in_order, 1)}
    for page in app_map.pages:
        page.id = ids[page.id]
        for control in page.controls:
            control.tap, control.long_press = ids.get(control.tap), ids.get(control.long_press)
    return app_map


def _place_of(control: Control) -> str:
    if not control.at:
        return ""
    row, column = (min(2, max(0, 3 * at // 1000)) for at in (control.at.y, control.at.x))
    return ("top", "middle", "bottom")[row] + ("-left", "", "-right")[column]
