"""Scrolls through a list from its start to its end, with as few swipes as keep its rows in touch."""

from collections.abc import Iterator
from functools import cache
from statistics import median

from ....device.screen import Element
from ...data.overlap import SLACK, is_worded, period, travel
from ...data.pieces import Piece, pieces_of
from ...data.stitching import Stitching
from ...perception.matching import row_of
from ...perception.ocr import with_ocr
from ...perception.pages import main_list
from ...plans import Direction, Step
from ..context import Context, StepFailed
from ..loading import is_busy
from ..recovery import Recovery

MAX_ROWS = 2000
MAX_SWIPES = 1000  # in one direction
FIRST_SHARE, LONGEST_SHARE = 0.45, 0.85  # of the list that the finger travels
MAX_SLIPS = 3  # scrolls back, after one that left no row in sight
LATE_ROWS = 0.8  # seconds for a list to grow at its end


class Scanner:
    """`gap` says why the list was not seen whole, if it was not."""

    def __init__(self, context: Context, recovery: Recovery, step: Step) -> None:
        """`step` is a `collect`, with its values."""
        self._context, self._recovery, self._tracker = context, recovery, context.tracker
        package = self._tracker.screen.package
        self._is_wording = cache(lambda label: context.privacy.is_wording(label, package))
        self._sideways, self.gap = step.direction in ("left", "right"), ""
        self._like: Element | None = None  # the list as it was first seen
        self._row = self._named_row(step)
        if self._row:
            self._like = next((outer for outer in self._row.ancestors() if outer.scrollable), None)
        elif self._sideways:
            strips = (e for e in self._tracker.screen.elements if e.scrollable and e.box.width > e.box.height)
            self._like = max(strips, key=lambda strip: strip.box.area, default=None)

    def scan(self) -> Iterator[Stitching]:
        """The list as far as it has been seen, after each scroll."""
        named = next((piece.sort for piece in self.look() if piece.element is self._row and piece.sort), None)
        package, forward = self._tracker.screen.package, "right" if self._sideways else "down"
        self._rewind()
        stitching, look, gain = Stitching(self._is_wording, named), self.look(), 0.0
        has_rested = False
        stitching.add(look)
        yield stitching
        for _ in range(MAX_SWIPES):
            if len(stitching) > MAX_ROWS:
                self.gap = f"it goes on beyond {MAX_ROWS:,} rows"
                return
            share = self._share(look, gain)
            if not self._scroll(forward, share):
                return
            if self._tracker.screen.package != package:
                raise StepFailed("the app was left while its list was read")
            moved, slips = travel(look, new := self.look()), 0
            while (moved is None or (moved < -SLACK and not slips)) and (slips := slips + 1) <= MAX_SLIPS:
                self._scroll("left" if self._sideways else "up", share / 3)  # it flew too far
                moved, gain = travel(look, new := self.look()), max(gain, self._extent() / share) * 1.2
            if moved is None or (moved <= SLACK and slips) or (len(stitching) and not new):
                self.gap = "it jumped or changed while it was read, or has rows without text"
                return
            if moved > SLACK and not slips:
                gain = max(moved / share, 0.8 * gain)
            stitching.add(look := new, moved)
            yield stitching
            if abs(moved) > SLACK:
                has_rested = False
            elif has_rested:
                self.gap = "its end kept loading" * is_busy(self._tracker.screen)
                return
            else:  # more may load, in sight or below it
                has_rested = True
                self._wait_for_more(look)
        self.gap = f"it goes on beyond {MAX_SWIPES:,} scrolls"

    def look(self) -> list[Piece]:
        return pieces_of(with_ocr(self._tracker.view), self._list(), self._sideways, self._is_wording)

    def _named_row(self, step: Step) -> Element | None:
        """Words such as "the list of bills" name nothing on the screen. A handle or a label of a row does."""
        if not (step.target and (step.target.labels or step.target.at)):
            return None
        screen = self._tracker.screen
        found = self._context.executor.locate(step.target, self._tracker.view, use_model=False)
        element = found.point and screen.element_at(found.point)
        row = element and element.role != "tab" and row_of(element, screen)
        if row and row.parent and not step.direction and step.target.at:
            self._sideways = row.parent.scrollable and len({child.box.top for child in row.parent.children}) == 1
            self._sideways &= len(row.parent.children) > 1
        return row or None

    def _list(self) -> Element | None:
        screen, like = self._tracker.screen, self._like
        if not like:
            return main_list(screen)
        alike = (e for e in screen.elements if (e.class_name, e.resource_id) == (like.class_name, like.resource_id))
        return max(alike, key=lambda e: (e.scrollable, like.box.overlap(e.box) / max(e.box.area, 1)), default=None)

    def _extent(self) -> int:
        box = (self._list() or self._tracker.screen).box
        return box.width if self._sideways else box.height

    def _share(self, look: list[Piece], gain: float) -> float:
        """`gain` is how far the list went for a swipe across its whole extent, or 0 while that is not known."""
        extent, rows = self._extent(), [piece for piece in look if piece.listed] or look
        if not rows:
            return FIRST_SHARE
        height = median(piece.box.height for piece in rows)
        shown = max(piece.box.bottom for piece in rows) - min(piece.box.top for piece in rows)
        stride = max(min(extent, shown) - max(1.6 * height, extent / 8), extent / 5)
        if names := [leaf.box.top for piece in rows for leaf in piece.leaves if is_worded(leaf)]:
            stride = min(stride, max(max(names) - min(piece.box.top for piece in look) - extent / 20, extent / 5))
        if repeats := period(look):
            return 0.6 * repeats / max(gain, 1.5 * extent)
        return min(stride / gain if gain else FIRST_SHARE * stride / extent * 1.2, LONGEST_SHARE)

    def _rewind(self) -> None:
        for _ in range(MAX_SWIPES):
            before = self.look()
            if not self._scroll("left" if self._sideways else "up", LONGEST_SHARE):
                return
            if travel(before, self.look()) == 0:
                self._recovery.wait_until_idle()
                return
        self.gap = "its start was not reached"

    def _scroll(self, direction: Direction, share: float) -> bool:
        """A picture of a list, or a page that only its header lets scroll, has no element that says so."""
        screen, look = self._tracker.screen, self.look()
        area = self._list()
        is_a_picture = any(piece.element.class_name == "ocr" for piece in look)
        may_go_on = is_a_picture or any(piece.listed and piece.box.bottom > 0.8 * screen.height for piece in look)
        if not (area or (may_go_on and not self._sideways and not screen.dialog and screen.elements)):
            return False
        self._recovery.scroll(area, direction, share)
        return True

    def _wait_for_more(self, old: list[Piece]) -> None:
        was_busy = is_busy(self._tracker.screen)

        def has_more() -> bool:
            return not is_busy(self._tracker.screen) and (was_busy or len(self.look()) > len(old))

        self._recovery.wait_until(has_more, LATE_ROWS)
