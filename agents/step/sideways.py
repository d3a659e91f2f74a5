"""Looks for a target in what scrolls sideways: tab strips, carousels and, last of all, a page's pager."""

from collections.abc import Callable

from ...device.screen import Element
from ...device.screen.scrollers import is_pager, is_sideways
from ..perception.pages import is_list
from .recovery import Recovery
from .tracker import ScreenTracker

MAX_STRIPS = 6


class SidewaysSearch:
    def __init__(self, tracker: ScreenTracker, recovery: Recovery, done: Callable[[], bool]) -> None:
        self._tracker, self._recovery, self._done = tracker, recovery, done
        self._seen: list[set[str]] = []  # the labels of each strip that came into view
        self._tried: list[set[str]] = []

    def note(self) -> None:
        self._seen += map(_labels, self._strips())

    def in_view(self) -> bool:
        screen = self._tracker.screen
        for strip in self._strips():
            if len(self._tried) < MAX_STRIPS and self._is_new(_labels(strip)):
                self._tried.append(_labels(strip))
                now = self._tracker.screen.counterpart(strip, screen)
                if now and self._recovery.scroll_sideways_until(now, self._done):
                    return True
        return False

    def anywhere(self) -> bool:
        """From the top of a page whose strips have been noted."""
        if self.in_view():
            return True
        if any(map(self._is_new, self._seen)):
            self._recovery.scroll_until(lambda: self.in_view() or len(self._tried) >= MAX_STRIPS, ["down"])
            if self._done():
                return True
        screen = self._tracker.screen
        pager = next((one for one in screen.elements if one.scrollable and self._holds_pages(one)), None)
        has_input = self._tracker.page.drafts or self._tracker.page.pending
        return bool(pager and not has_input and self._recovery.scroll_sideways_until(pager, self._done))

    def _is_new(self, labels: set[str]) -> bool:
        return not any(labels <= tried or len(labels & tried) > len(labels) / 2 for tried in self._tried)

    def _holds_pages(self, element: Element) -> bool:
        return is_pager(element) and element.box.area > self._tracker.screen.box.area / 2

    def _strips(self) -> list[Element]:
        """A strip of bare numbers is a ruler, and moving it sets a value."""
        screen = self._tracker.screen
        strips = [e for e in screen.elements if is_list(e, screen) and is_sideways(e) and not self._holds_pages(e)]
        return [one for one in strips if any(e.clickable or any(map(str.isalpha, e.label)) for e in one.subtree())]


def _labels(strip: Element) -> set[str]:
    return {part.label for part in strip.subtree() if part.label}
