"""Material widgets that the apps are put together from."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .lettering import LINE_HEIGHT, text_width, wrap
from .resources import ANDROID
from .view import DECOR, FULL, WIDTH, Action, Area, Entry, Node, Slide, State, stack_height

STATUS_BAR, NAVIGATION_BAR, TOOLBAR, TAB_BAR = 32, 20, 60, 76
DIALOG_WIDTH = 312
AVATAR_COLOURS = ("#d9534a", "#d97a16", "#2e9460", "#1590a8", "#4a7de0", "#8f5bd6", "#d14d92")

Choice = tuple[str, Action]  # a label, and what a tap does
IconChoice = tuple[str, str, Action]  # an icon, its description, and what a tap does


def flip(holder: State, key: str) -> Action:
    return lambda: holder.update({key: not holder.get(key)})


def label(text: str, area: Area, size: float = 16, **style: Any) -> Node:
    return Node("TextView", area, text=text, size=size, **style)


def end_label(text: str, right: float, y: float, size: float = 16, **style: Any) -> Node:
    """One that ends so far from its parent's right edge."""
    width = text_width(text, size, style.get("bold", False)) + 2
    return label(text, (-right - width, y, width, size + 8), size, **style)


def paragraph(
    text: str, size: float = 14, width: float = WIDTH - 48, x: float = 24, y: float = 8, **style: Any
) -> Node:
    height = len(wrap(text, width, size, style.get("bold", False))) * round(size * LINE_HEIGHT * 2) / 2
    return label(text, (x, y, width, height), size, wraps=True, **style)


def icon(name: str, area: Area, size: float = 24, colour: str = "muted", kind: str = "ImageView", **style: Any) -> Node:
    return Node(kind, area, icon=name, size=size, colour=colour, **style)


def icon_button(
    name: str, description: str, tap: Action, x: float | None, y: float | None = None, **style: Any
) -> Node:
    return icon(name, (x, y, 48, 48), kind="ImageButton", description=description, tap=tap, **style)


def button(text: str, tap: Action, area: Area, **style: Any) -> Node:
    style = {"fill": "accent", "colour": "on_accent", "size": 15, "radius": 24} | style
    return Node("Button", area, text=text, tap=tap, bold=True, centred=True, **style)


def fab(name: str, description: str, tap: Action, area: Area = (-80, -80, 64, 64), **style: Any) -> Node:
    style = {"id": "fab", "fill": "tint", "radius": 20, "shadow": True} | style
    return icon(name, area, 28, "on_tint", "ImageButton", description=description, tap=tap, **style)


def column(children: list[Node], x: float = 0, y: float = 0, width: float = 0, pad: float = 0, **style: Any) -> Node:
    return Node("LinearLayout", (x, y, width, max(1, stack_height(children) + pad)), children, "column", **style)


def gap(height: float) -> Node:
    return Node(DECOR, (0, 0, 0, height))


def heading(text: str, x: float = 24) -> Node:
    return label(text, (x, 12, -24, 32), 14, colour="accent", bold=True, id="android:id/title")


def avatar(name: str, area: Area) -> Node:
    colour = AVATAR_COLOURS[sum(map(ord, name)) % len(AVATAR_COLOURS)]
    face = Node(DECOR, text=name[:1].upper(), size=area[2] // 2, colour="white", centred=True)
    face.icon = "" if name[:1].isalpha() else "person"
    return Node("ImageView", area, [face], id="avatar", fill=colour, radius=area[2])


def switch(
    on: bool, x: float = -72, y: float | None = None, id: str = "android:id/switch_widget", **style: Any
) -> Node:
    knob = Node(DECOR, (24, None, 24, 24) if on else (8, None, 16, 16), fill="on_accent" if on else "line", radius=12)
    look: dict[str, Any] = {"fill": "accent"} if on else {"fill": "track", "outline": "line"}
    return Node("Switch", (x, y, 52, 32), [knob], id=id, checked=on, radius=16, **look, **style)


def seek_bar(
    value: int, values: range, change: Callable[[int], object], y: float = 0, width: float = 344, **style: Any
) -> Node:
    """Its track is shorter than the view, by the padding at each end."""
    padding, last = 16, len(values) - 1
    share, track = (value - values[0]) / (values[-1] - values[0]), width - 2 * padding
    parts = [
        Node(DECOR, (padding, None, track, 6), fill="track", radius=3),
        Node(DECOR, (padding, None, 4 + share * (track - 4), 6), fill="accent", radius=3),
        Node(DECOR, (padding - 10 + share * track, None, 20, 20), fill="accent", radius=10),
    ]
    slide = Slide(share, lambda to: change(values[round(to * last)]))
    return Node(
        "SeekBar", (None, y, width, 40), parts, text=f"{value}.0", colour="", inset=padding, slide=slide, **style
    )


def progress_bar(share: float, area: Area, **style: Any) -> Node:
    level = Node(DECOR, (0, 0, max(area[3], area[2] * min(share, 1)), 0), fill="accent", radius=6)
    return Node("ProgressBar", area, [level], fill="track", radius=6, **style)


def spinner(area: Area = FULL) -> Node:
    turn = time.monotonic() * 6
    dots = [
        Node(DECOR, (None, None, size, size), fill="accent", radius=6, shift=(20 * math.cos(a), 20 * math.sin(a)))
        for size in range(3, 11)
        for a in [turn + size * 0.68]
    ]
    return Node("FrameLayout", area, [Node("ProgressBar", (None, None, 56, 56), dots, id="progress")])


def tab_bar(state: State, current: str, icons: dict[str, str], tr: Callable[[str], str]) -> Node:
    """Given each tab's icon by its English name. A tap puts that name into the state."""

    def tab(name: str) -> Node:
        chosen, choose = name == current, partial(state.update, tab=name)
        colour, fill = ("on_tint", "tint") if chosen else ("muted", "")
        parts = [
            icon(icons[name], (None, 10, 60, 32), 24, colour, fill=fill, radius=16),
            label(tr(name), (0, 46, 0, 20), 13, centred=True, bold=chosen, selected=chosen),
        ]
        id = f"tab_menu_{name.lower()}"
        return Node("FrameLayout", FULL, parts, id=id, description=tr(name), selected=chosen, tap=choose)

    area = (8, -TAB_BAR, -8, -2)
    return Node("LinearLayout", area, [*map(tab, icons)], "row", id="bottom_navigation", fill="card", radius=26)


def row(title: str, summary: str = "", start: Node | None = None, end: Node | None = None, **style: Any) -> Node:
    """A list item: an optional picture, one or two lines of text, and an optional control."""
    lines = [label(title, (0, 0, 0, 26), 18, id="android:id/title")]
    if summary:
        lines.append(label(summary, (0, 0, 0, 20), 14, colour="muted", id="android:id/summary"))
    words = Node(
        "RelativeLayout", (72 if start else 24, None, -76 if end else -16, stack_height(lines)), lines, "column"
    )
    parts = [Node("LinearLayout", (0, 0, 72, 0), [start], id="icon_frame")] if start else []
    parts.append(words)
    if end:
        parts.append(Node("LinearLayout", (-76, 0, 0, 0), [end], id="android:id/widget_frame"))
    return Node("LinearLayout", (0, 0, 0, 72 if summary else 60), parts, **style)


def field(hint: str, entry: Entry, area: Area, **style: Any) -> Node:
    text = entry.holder.get(entry.key, "")
    shown = "•" * len(text) if entry.password else text
    style = {"id": entry.key, "outline": "line", "radius": 8, "inset": 16, "wraps": entry.multiline} | style
    return Node("EditText", area, text=shown, hint=hint, entry=entry, **style)


def toolbar(
    title: str, back: Action | None = None, actions: Sequence[IconChoice] = (), extra: Sequence[Node] = ()
) -> Node:
    parts = [icon_button("arrow_back", ANDROID("Navigate up"), back, 4, colour="text")] if back else []
    if title:
        parts.append(label(title, (60 if back else 24, None, -48 * len(actions) - 8, 32), 22))
    parts += (icon_button(*action, 48 * (index - len(actions)) - 4) for index, action in enumerate(actions))
    return Node("ViewGroup", (0, 0, 0, TOOLBAR), [*parts, *extra], id="toolbar")


def search_bar(hint: str, tap: Action) -> Node:
    parts = [icon("search", (16, None, 24, 24)), label(hint, (56, None, -16, 24), 17, colour="muted")]
    return Node("ViewGroup", (16, 4, -16, 52), parts, id="search_bar", fill="card", radius=26, tap=tap)


def search_toolbar(hint: str, state: State, back: Action) -> Node:
    query = field(hint, Entry(state, "query"), (52, None, -52, 48), outline="", size=18, inset=8, id="search_src_text")
    clear = [("close", ANDROID("Clear query"), partial(state.update, query=""))] if state.get("query") else []
    return toolbar("", back, clear, [query])


def matches(state: State, *texts: str) -> bool:
    """Nothing does while the search is still on its way."""
    return not state.get("searching") and state.get("query", "").strip().casefold() in " ".join(texts).casefold()


def page(top: Node, items: list[Node], *floating: Node, below: float = 0, bottom: float = 0, **style: Any) -> Node:
    """A bar above a scrolling list, with `below` left free under the bar and `bottom` under the list."""
    style = {"id": "recycler_view", "scrolls": "from_top"} | style
    flow = None if style.get("adapter") else "column"
    content = Node("RecyclerView", (0, TOOLBAR + below, 0, -bottom), items, flow, **style)
    bar = Node("LinearLayout", (0, 0, 0, TOOLBAR), [top], id="app_bar")
    return Node("ViewGroup", FULL, [bar, content, *floating], id="content_parent")


def or_nothing(items: list[Node], message: str = "") -> list[Node]:
    message = message or ANDROID("No results")
    return items or [label(message, (0, 96, 0, 32), colour="muted", centred=True, id="android:id/empty")]


def panel(parts: list[Node], width: float = DIALOG_WIDTH) -> Node:
    """The body of a dialog window."""
    area = (None, None, width, stack_height(parts) + 16)
    return Node("LinearLayout", area, parts, "column", id="parentPanel", fill="card", radius=28)


def dialog_buttons(*choices: Choice) -> Node:
    """Given in reading order; the last is the positive one."""
    buttons, x = [], -12.0
    for number, (text, tap) in enumerate(reversed(choices), 1):
        width = max(72, text_width(text, 15, True) + 24)
        x -= width
        buttons.insert(
            0, button(text, tap, (x, 0, width, 48), fill="", colour="accent", id=f"android:id/button{number}")
        )
    return Node("LinearLayout", (0, 16, 0, 48), buttons, id="buttonPanel")


def alert(title: str, body: str | Node, *choices: Choice) -> Node:
    width = DIALOG_WIDTH - 48
    if isinstance(body, str):
        body = paragraph(body, 15, width, y=14, colour="muted", id="android:id/message")
    return panel([paragraph(title, 22, width, y=24, id="android:id/alertTitle"), body, dialog_buttons(*choices)])


def menu(choices: Sequence[Choice]) -> Node:
    items = [
        Node("LinearLayout", (0, 0, 0, 48), [label(text, (16, None, -16, 24), id="title")], tap=tap)
        for text, tap in choices
    ]
    area = (-196, STATUS_BAR + 8, 188, 48 * len(items))
    return Node("ListView", area, items, "column", fill="raised", radius=12, shadow=True)
