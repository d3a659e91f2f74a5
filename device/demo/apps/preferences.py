"""The kinds of item that Settings is declared with. They hold English wording, and translate it as they draw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import setitem

from .. import widgets as w
from ..data import PhoneData
from ..resources import Strings
from ..system import System
from ..view import Node, State

PACKAGE = "com.android.settings"
tr = Strings(PACKAGE)


def _badge(icon: str, colour: str) -> Node | None:
    return w.icon(icon, (18, None, 40, 40), 22, "white", fill=colour, radius=20, id="android:id/icon") if icon else None


@dataclass
class Item:
    title: str

    def draw(self, ui: System) -> Node:
        return w.heading(tr(self.title))


@dataclass
class Fact(Item):
    value: Callable[[PhoneData], str]

    def draw(self, ui: System) -> Node:
        return w.row(tr(self.title), self.value(ui.data))


@dataclass
class Custom(Item):
    view: Callable[[System], Node]

    def draw(self, ui: System) -> Node:
        return self.view(ui)


@dataclass
class Toggle(Item):
    key: str
    summary: str = ""
    main: bool = False  # the large switch at the top of a page

    def draw(self, ui: System) -> Node:
        settings = ui.data.settings
        item = w.row(tr(self.title), tr(self.summary), end=w.switch(settings[self.key]), tap=w.flip(settings, self.key))
        if self.main:
            item.area, item.fill, item.radius, item.id = (16, 12, -16, 76), "tint", 28, "main_switch_bar"
        return item


@dataclass
class Slider(Item):
    key: str

    def draw(self, ui: System) -> Node:
        change = partial(setitem, ui.data.settings, self.key)
        level = ui.data.settings[self.key]
        bar = w.seek_bar(level, range(0, 101, 10), change, id="android:id/seekbar", description=tr(self.title))
        return w.column([w.label(tr(self.title), (24, 12, -24, 26), 18, id="android:id/title"), bar])


@dataclass
class Options(Item):
    key: str
    options: tuple[str, ...]
    name: Callable[[str], str] = tr  # how an option is shown
    icon: str = ""
    colour: str = ""

    def draw(self, ui: System) -> Node:
        chosen = self.name(ui.data.settings[self.key])
        return w.row(tr(self.title), chosen, _badge(self.icon, self.colour), tap=partial(ui.open, self.view))

    def view(self, ui: System, _: State) -> Node:
        def option(value: str) -> Node:
            chosen = ui.data.settings[self.key] == value
            look = ("radio_button_checked", "accent") if chosen else ("radio_button_unchecked", "line")
            radio = w.icon(
                look[0], (24, None, 24, 24), 24, look[1], "RadioButton", checked=chosen, id="android:id/checkbox"
            )
            return w.row(self.name(value), start=radio, tap=partial(ui.data.settings.update, {self.key: value}))

        return w.page(w.toolbar(tr(self.title), ui.close), [*map(option, self.options)])


@dataclass
class Menu(Item):
    items: list[Item]
    summary: str = ""
    icon: str = ""
    colour: str = ""
    secure: bool = False

    def draw(self, ui: System) -> Node:
        return w.row(tr(self.title), tr(self.summary), _badge(self.icon, self.colour), tap=partial(self.open, ui))

    def open(self, ui: System) -> None:
        ui.open(self.view, secure=self.secure)

    def view(self, ui: System, _: State) -> Node:
        return w.page(w.toolbar(tr(self.title), ui.close), [item.draw(ui) for item in self.items])

    def descendants(self) -> "Iterator[tuple[Menu, Item]]":
        """Each item inside, with the menu that holds it."""
        for item in self.items:
            yield self, item
            if isinstance(item, Menu):
                yield from item.descendants()
