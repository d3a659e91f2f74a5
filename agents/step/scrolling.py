"""How far a list has moved, and how far it may be pulled down before that reloads the page."""

from collections import Counter
from statistics import median_low, mode

from ...device.screen import Element, Screen
from ...device.screen.gestures import free_area

SAFE_PULL = 0.115  # of the screen's shorter side: 48 dp, where pull-to-refresh takes 64 or more

Contents = tuple[tuple[int, int, str], ...]


def contents(scroller: Element | None, screen: Screen) -> Contents:
    """Of that list alone, since a clock or a player beside it never rests."""
    parts = scroller.subtree() if scroller else screen.elements
    return tuple((part.box.left, part.box.top, part.label) for part in parts)


def has_moved(before: Contents, after: Contents) -> bool:
    """One text that changes in its place is a clock."""
    changed = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
    return len(before) != len(after) or len(changed) > 1 or any(old[1] != new[1] for old, new in changed)


def rise(before: Contents, after: Contents) -> int | None:
    """How far its texts went up, in pixels. None if it kept none of them in view."""

    def tops(parts: Contents) -> dict[str, int]:
        counts = Counter(label for *_, label in parts)
        return {label: top for _, top, label in parts if label and counts[label] == 1}

    old, new = tops(before), tops(after)
    moves = [old[label] - new[label] for label in old.keys() & new.keys() if old[label] != new[label]]
    return median_low(moves) if moves else None


class Headroom:
    """What is known of how much a list has above its view. A dump does not tell, and at its start a pull reloads."""

    def __init__(self) -> None:
        self._pixels: dict[int, int] = {}  # at least, for each view of a list
        self._tried: Contents = ()  # the view that a short pull has just led to

    def limit(self, scroller: Element | None, screen: Screen, share: float, at_stake: bool) -> float:
        """The share that an upward scroll may take. `at_stake`: a reload would lose what was entered."""
        view, area = contents(scroller, screen), free_area(scroller, screen)
        known = self._pixels.get(hash(view), 0)
        is_away_from_its_start = view == self._tried or (scroller and _starts_with_a_cut_row(scroller))
        if not area or (is_away_from_its_start and not (at_stake or known)):
            return share
        return min(share, max(known, _safe_pull(screen)) / area.height)

    def note(self, before: Contents, after: Contents, travel: int, screen: Screen) -> None:
        """`travel` is how far the finger went up."""
        risen = rise(before, after)
        risen = travel * has_moved(before, after) if risen is None else risen
        known = max(self._pixels.get(hash(before), 0) + risen, 0)
        self._pixels.setdefault(hash(after), known)
        followed_a_short_pull = 0 < -travel <= _safe_pull(screen) + 2 and risen <= 0.75 * travel
        self._tried = after if followed_a_short_pull else ()


def _safe_pull(screen: Screen) -> float:
    return SAFE_PULL * min(screen.width, screen.height)


def _starts_with_a_cut_row(scroller: Element) -> bool:
    while len(scroller.children) == 1:
        scroller = scroller.children[0]
    first, *others = sorted(scroller.children, key=lambda row: row.box.top) or [scroller]
    kind = first.class_name, first.resource_id, first.clickable, first.box.width
    heights = [
        row.box.height for row in others if (row.class_name, row.resource_id, row.clickable, row.box.width) == kind
    ]
    is_even = len(heights) > 2 and heights.count(mode(heights)) >= len(heights) - 1
    return is_even and first.box.top <= scroller.box.top and first.box.height < 0.95 * mode(heights)
