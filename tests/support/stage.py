"""Small apps that decide for themselves what a finger hits, so that they can contradict the agent's model of it."""

from ecoagent.device.screen.hierarchy import parse_screen
from support import dumps
from support.apps import App
from support.dumps import FULL


class View:
    """Later views and windows lie on top. `tap()`, `drag(start, end)` and `lift(start, end)` are what it answers to."""

    def __init__(self, kind, box, text="", *children, tap=None, drag=None, lift=None, **attributes):
        self.kind, self.box, self.text, self.children = kind, tuple(map(round, box)), str(text), children
        self.answers, self.attributes = {"tap": tap, "drag": drag, "lift": lift}, {"clickable": bool(tap)} | attributes

    def xml(self, package):
        attributes = {"package": package} | self.attributes
        inner = (child.xml(attributes["package"]) for child in self.children)
        return dumps.node(self.kind, self.box, self.text, *inner, **attributes)

    def at(self, point):
        left, top, right, bottom = self.box
        is_hit = left <= point.x < right and top <= point.y < bottom
        return [self, *(view for child in self.children for view in child.at(point))] if is_hit else []


def page(title, *children, **attributes):
    return View("FrameLayout", FULL, "", label(title, 100), *children, **attributes)


def label(words, top, left=40, width=500, **attributes):
    return View("TextView", (left, top, left + width, top + 70), words, **attributes)


def button(words, top, tap, left=40, width=300, **attributes):
    return View("Button", (left, top, left + width, top + 120), words, tap=tap, **attributes)


def dialog(*children):
    return View("FrameLayout", (60, 400, 1020, 2000), "", *children, id="android:id/parentPanel")


def keyboard(touched):
    box = (0, 1500, 1080, 2400)
    keys = View("View", box, id="inputArea", tap=touched, drag=lambda *_: touched())
    return View("FrameLayout", box, "", keys, package="org.keyboard")


class Stage(App):
    """A subclass gives `windows()`, from back to front. `gestures` names each one that the phone got."""

    package, said, language = "org.example.app", "", ""

    def __init__(self, **state):
        self.gestures = []
        super().__init__(**state)

    def dump(self):
        return parse_screen(dumps.dump(*(window.xml(self.package) for window in self.windows())))

    def setter(self, **state):
        return lambda: vars(self).update(state)

    def touch(self, gesture, answer, *points):
        self.gestures.append(gesture)
        under = next(filter(None, (window.at(points[0]) for window in reversed(self.windows()))), [])
        taker = next((view for view in reversed(under) if view.answers[answer]), None)
        if taker:
            taker.answers[answer](*points[: 2 * (answer != "tap")])

    def tap(self, point):
        self.said = ""
        self.touch("tap", "tap", point)

    def swipe(self, start, end):
        self.touch("swipe", "drag", start, end)

    def slide(self, start, end):
        self.touch("slide", "drag", start, end)

    def drag(self, start, end):
        self.touch("drag", "lift", start, end)

    def toast(self):
        return self.said

    def locale(self):
        return self.language

    def replace_text(self, text, *_):
        self.typed(text, replace=True)

    def append_text(self, text, *_):
        self.typed(text, replace=False)

    def run(self, hub, *steps, task="Do it", **request):
        return self.start(hub, task, *steps, **request).end()


class Scrolling(Stage):
    """Has a page that scrolls through `length` pixels, and glides on by a third."""

    offset, length, reloads = 0, 4000, 0

    def scroller(self, *children, box=(0, 240, 1080, 2400), kind="ScrollView"):
        def drag(start, end):
            self.reloads += end.y - start.y - self.offset > 170  # what is left of the pull at the top
            self.offset = max(0, min(self.length - (box[3] - box[1]), self.offset + (start.y - end.y) * 4 // 3))

        def moved(view):
            left, top, right, bottom = view.box
            view.box = left, max(top - self.offset, box[1]), right, min(bottom - self.offset, box[3])
            view.children = [child for child in view.children if moved(child)]
            return view.box[3] > view.box[1]

        return View(kind, box, "", *filter(moved, children), drag=drag, scrollable=True)
