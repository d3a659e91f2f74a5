"""An app's map. Its only words are strings and ids from the app's package, so it holds nothing of the owner's."""

import time
from collections import deque
from collections.abc import Callable
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field

from ..plans import Anchor, Target

MAX_PAGES, MAX_CONTROLS, MAX_NAME = 80, 80, 80
SAME = 0.6  # the share of their controls that two screens of one page have in common

Name = Annotated[str, Field(max_length=MAX_NAME, pattern=r"^[^\x00-\x1f<>]*$")]
PageId = Annotated[str, Field(pattern=r"^P\d{1,6}$")]
Sort = Literal["button", "tab", "field", "switch", "slider", "wheel", "row", "text", "content"]


class Control(BaseModel):
    """One with the sort "content" stands for all of a list's rows of the owner's."""

    sort: Sort
    name: Name = ""
    id: Name = ""  # words of its id
    place: Name = ""  # only where nothing else tells it apart
    listed: bool = False  # in a list, and so not always in sight
    at: Anchor | None = None
    tap: PageId | None = None  # where that leads
    long_press: PageId | None = None

    @property
    def key(self) -> str:
        return self.name or f"{self.sort} {self.id} {self.place}"

    @property
    def target(self) -> Target:
        say = self.name or " ".join(filter(None, ("the", self.id, self.sort, self.place and f"at the {self.place}")))
        return Target(say=say, labels=[*filter(None, [self.name or self.id])], at=self.at)


class MapPage(BaseModel):
    id: PageId = "P0"
    title: Name = ""
    tab: Name = ""  # the selected one
    dialog: bool = False
    inner: bool = False  # it has a way up
    controls: list[Control] = Field(default=[], max_length=MAX_CONTROLS)
    added_at: float = 0
    seen_at: float = 0

    def keys(self, listed: bool) -> set[str]:
        return {one.key for one in self.controls if one.listed == listed and one.sort != "text"}

    def likeness(self, seen: "MapPage") -> float:
        """Above 0 if the screen that was seen is this page, whatever its content and however it is scrolled."""
        if self.dialog != seen.dialog or (self.tab and seen.tab and self.tab != seen.tab) or self.title != seen.title:
            return 0
        fixed, listed = self.keys(False) | seen.keys(False), seen.keys(True)
        alike = len(self.keys(False) & seen.keys(False)) / len(fixed) if fixed else 1
        known = len(self.keys(True) & listed) / len(listed) if listed else not self.keys(True)
        return alike + known if alike >= SAME and (known >= SAME / 2 or self.title) else 0


class AppMap(BaseModel):
    format: Literal[1] = 1
    package: str = Field(pattern=r"^[A-Za-z0-9_.]{1,200}$")
    demo: bool = False  # learned on the demo phone, whose apps only share their names with real ones
    pages: list[MapPage] = Field(default=[], max_length=MAX_PAGES)

    def page(self, page_id: str | None) -> MapPage | None:
        return next((page for page in self.pages if page.id == page_id), None)

    def recognise(self, seen: MapPage) -> MapPage | None:
        best = max(self.pages, key=lambda page: page.likeness(seen), default=None)
        return best if best and best.likeness(seen) else None

    def add(self, seen: MapPage, known: MapPage | None) -> MapPage:
        """The page, with what is new on this screen of it. The one that was seen longest ago makes room."""
        if not known:
            number = 1 + max((int(page.id[1:]) for page in self.pages), default=0)
            known = seen.model_copy(update={"id": f"P{number}", "controls": [], "added_at": time.time()})
            if len(self.pages) == MAX_PAGES:
                self.pages.remove(min(self.pages, key=lambda page: page.seen_at))
            self.pages.append(known)
        keys = {control.key for control in known.controls}
        known.controls = [*known.controls, *(one for one in seen.controls if one.key not in keys)][:MAX_CONTROLS]
        known.seen_at = time.time()
        return known

    def routes(self, starts: list[MapPage], walking: bool = False) -> dict[str, list[tuple[MapPage, Control]]]:
        """The shortest way to each page. `walking`: only by the taps that the device may make by itself."""
        found: dict[str, list[tuple[MapPage, Control]]] = {page.id: [] for page in starts}
        waiting = deque(starts)
        while waiting:
            page = waiting.popleft()
            for control in page.controls:
                for following in filter(None, map(self.page, (control.tap, None if walking else control.long_press))):
                    if following.id not in found and (not walking or _only_leads(page, control, following)):
                        found[following.id] = [*found[page.id], (page, control)]
                        waiting.append(following)
        return found

    def around(self, here: MapPage | None) -> dict[str, list[tuple[MapPage, Control]]]:
        """The ways to each page from where the app begins, and only to those of one language if `here` tells which."""
        starts = [page for page in self.pages if not (page.inner or page.dialog)] or self.pages[:1]
        reaching = [page for page in starts if here and here.id in self.routes([page])]
        if here in starts and here.tab:
            reaching.insert(0, here)
        if reaching:
            return self.routes(reaching[:1])
        found: dict[str, list[tuple[MapPage, Control]]] = {}
        for page in [*starts, *self.pages]:
            found = self.routes([page]) | found if page.id not in found else found
        return found

    def may_walk_to(self, page_id: str) -> bool:
        """From a page on which the app begins."""
        return page_id in self.routes([page for page in self.pages if not (page.inner or page.dialog)], walking=True)


def _only_leads(page: MapPage, control: Control, following: MapPage) -> bool:
    """A tab, or a way deeper into the app. What leads back out of a page or a dialog may save or confirm it."""
    if page.dialog or control.sort not in ("tab", "row", "button"):
        return False
    is_deeper = int(following.id[1:]) > int(page.id[1:]) and not any(one.sort == "field" for one in page.controls)
    is_elsewhere = following.title != page.title or page.keys(False).isdisjoint(following.keys(False))
    return control.sort == "tab" or (is_elsewhere and (is_deeper or not page.inner))


class Maps(Protocol):
    """One owner's maps, of either real phones or demo phones."""

    def get(self, package: str) -> AppMap | None: ...

    def list(self) -> list[AppMap]: ...

    def update(self, package: str, change: Callable[[AppMap], None]) -> AppMap:
        """Apply the change to the stored map, or to a new one, as one transaction."""
        ...
