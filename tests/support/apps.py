"""Small apps for situations that the demo phone's apps do not have. Each is a Phone of its own, in this process."""

from ecoagent.agents.request import RunRequest
from ecoagent.app.runs.station import Station
from ecoagent.device.screen.hierarchy import parse_screen
from support.dumps import dump, node, picture, text, window
from support.runs import Run, plan

FRAME = picture(shrink=8)
KEYBOARD = window(
    node("View", (0, 1500, 1080, 2400), id="inputArea", clickable=True),
    box=(0, 1500, 1080, 2400),
    package="org.keyboard",
)


class App:
    """A subclass gives `page()`: a heading and the nodes below it. A tap calls `tapped` with the element's label."""

    serial, keyboard = "app", False

    def __init__(self, **state):
        self.taps, self.keys = [], []
        vars(self).update(state)

    def dump(self):
        heading, *nodes = self.page()
        return parse_screen(dump(window(text(heading, 100, 200), *nodes), *[KEYBOARD] * self.keyboard))

    def screenshot(self, *_):
        return FRAME

    def is_locked(self):
        return False

    def locale(self):
        return "en-US"

    def tap(self, point):
        element = self.dump().element_at(point)
        self.taps.append(next((part.label for part in element.subtree() if part.label), element.resource_id))
        self.tapped(self.taps[-1])

    def press(self, key):
        self.keys.append(key)
        if key == "back" and self.keyboard:
            self.keyboard = False
        else:
            self.pressed(key)

    def open_app(self, *_):
        return "org.example.app"

    def apps_in(self, text):
        return []

    def toast(self):
        return ""

    def strings(self, package, wait=0.0): ...
    def package_of(self, name): ...
    def tapped(self, label): ...
    def pressed(self, key): ...
    def swipe(self, start, end): ...
    def close(self): ...

    def start(self, hub, task, *steps, **request):
        options = {"mode": "auto", "allow_risky": True, "attended": False, "plan": plan(*steps) if steps else None}
        return Run(hub.start(Station(self), RunRequest(task=task, **options | request)))


class Rows(App):
    """A list of (title, preview) that scrolls by seven rows. A tap opens a row, whose page can delete it."""

    first, opened, deletes = 0, None, True

    def page(self):
        if self.opened:
            return [self.opened, node("Button", (40, 400, 400, 520), "Delete", clickable=True)]
        rows = [
            node(
                "LinearLayout",
                (0, top, 1080, top + 200),
                "",
                text(title, top + 20),
                text(preview, top + 100),
                clickable=True,
            )
            for top, (title, preview) in zip(range(300, 2300, 200), self.rows[self.first :], strict=False)
        ]
        return ["Library", node("RecyclerView", (0, 300, 1080, 2300), "", *rows, scrollable=len(self.rows) > 10)]

    def swipe(self, start, end):
        self.first = max(0, min(self.first + (7 if end.y < start.y else -7), len(self.rows) - 10))

    def tapped(self, label):
        if label == "Delete":
            self.rows = [row for row in self.rows if not (self.deletes and row[0] == self.opened)]
            self.first = 0
        self.opened = None if label == "Delete" else label


def filler(count):
    return [(f"Volume {number}", "Nothing of note") for number in range(count)]
