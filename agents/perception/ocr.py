"""Text read from the screenshot, where the accessibility tree is thin."""

import atexit
import re
import threading
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ...device.screen import Box, Element, Screen
from ...device.screen.frame import Frame, View, is_secure

CANVAS = re.compile(r"Web ?View|SurfaceView|TextureView|Flutter|Unity|Canvas")
LEAST_CONFIDENCE = 0.8
DETECTION_SIDE = 1280  # the frame's longer side while lines are found; they are then read at full size

_lock = threading.Lock()
atexit.register(_lock.acquire)  # a thread that is in native code when Python exits would abort the process
_lines: "WeakKeyDictionary[Frame, list[Line]]" = WeakKeyDictionary()


class Line(NamedTuple):
    text: str
    box: Box  # in the frame's pixels
    words: list[tuple[str, Box]]


def is_thin(screen: Screen) -> bool:
    """Whether the screen may show text that the tree lacks: hardly a label, a large mute canvas, or mute lines."""
    labelled = [element.box.centre for element in screen.elements if element.label]
    if len(labelled) < 2 and not any(element.role == "field" for element in screen.elements):
        return True
    canvases = [
        _middle(element.box)
        for element in screen.elements
        if element.box.area > 0.25 * screen.width * screen.height
        and CANVAS.search(element.class_name + element.description)
    ]
    if any(sum(map(canvas.contains, labelled)) < 4 for canvas in canvases[:8]):
        return True
    return sum(_draws_own_text(element, screen) for element in screen.elements) >= 2


def _middle(box: Box) -> Box:
    """A canvas often runs on behind the app's own bars."""
    return box._replace(top=box.top + box.height // 8, bottom=box.bottom - box.height // 8)


def _draws_own_text(element: Element, screen: Screen) -> bool:
    """An empty group in the shape of a line of text, as some toolkits leave in the tree."""
    box = element.box
    is_line = screen.height / 80 < box.height < screen.height / 15 and box.width > 2 * box.height
    return is_line and element.class_name == "android.view.ViewGroup" and not (element.label or element.children)


def with_ocr(view: View) -> Screen:
    """The screen with the text that only its picture shows, or the same screen where the tree is enough."""
    screen = view.screen
    if not view.frame or not is_thin(screen):
        return screen
    width, height = (round(side * view.scale) for side in view.frame.size)
    page = screen.elements[0].box if screen.dialog else Box(0, height // 30, width, height)
    known = [element.box for element in screen.elements if element.text or element.role == "field"]
    known = [box for box in known if box.area < width * height / 4] + ([screen.keyboard] if screen.keyboard else [])
    found = [
        Element(line.box, "text", line.text, class_name="ocr", package=screen.package)
        for line in read_lines(view)
        if page.contains(line.box.centre) and not any(box.contains(line.box.centre) for box in known)
    ]
    return replace(screen, elements=screen.elements + found, width=width, height=height) if found else screen


def read_lines(view: View) -> list[Line]:
    """Every line of text in the frame, in the screen's pixels. A frame is read only once."""
    if not view.frame:
        return []
    with _lock:
        if view.frame not in _lines:
            _lines[view.frame] = [] if is_secure(view) else _recognise(view.frame)
        lines = _lines[view.frame]

    def scaled(box: Box) -> Box:
        return Box(*(round(edge * view.scale) for edge in box))

    return [Line(text, scaled(box), [(word, scaled(at)) for word, at in words]) for text, box, words in lines]


def _recognise(frame: Frame) -> list[Line]:
    result = engine()(frame.image, return_word_box=True)
    if not getattr(result, "txts", None):
        return []
    return [
        Line(text, _box(corners), [(word, _box(at)) for word, _, at in words if at is not None])
        for text, corners, words in zip(result.txts, result.boxes, result.word_results, strict=False)
    ]


def _box(corners: Any) -> Box:
    xs, ys = [int(x) for x, _ in corners], [int(y) for _, y in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))


@cache
def engine() -> Any:
    """RapidOCR with the Chinese and English models that its wheel holds."""
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.text_score": LEAST_CONFIDENCE,
            "Det.limit_type": "max",
            "Det.limit_side_len": DETECTION_SIDE,
        }
    )
