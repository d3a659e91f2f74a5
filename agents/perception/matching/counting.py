"""Targets given by counting: the second result, the last tab, the third icon in the first row."""

from typing import TypeVar

from ....device.screen import Screen
from .candidates import Candidate
from .hints import Hints
from .layout import distance, distinct, list_row, reading_order, remoteness, rows, series
from .scoring import Scores, of_kind
from .words import phrase

T = TypeVar("T")


def counted(
    hints: Hints, named: Scores, pool: list[Candidate], screen: Screen, gaps: Scores | None = None
) -> list[Candidate]:
    """The nth of the candidates with the name, or else of the look-alikes of the kind. `gaps` are from a neighbour."""
    nth = 1 if hints.nth is None else hints.nth
    alike = _namesakes(named, abs(nth))
    if not alike and named and hints.row is None:
        best = max(named, key=named.__getitem__)
        is_heading = hints.kind == "item" and best.inert and not list_row(best.element)
        if hints.labels and not is_heading and (abs(nth) == 1 or hints.labels_are_guesses):
            return [best]
        if best.shape == "text" and not gaps and best.box.top < screen.height / 2:  # a heading over the series
            gaps = {node: gap for node in pool if (gap := distance(best.box, node.box, "below")) is not None}
            pool = [node for node in gaps if node.owner is not best.owner]
    if not alike and hints.labels and not _may_be_unlabelled(hints):
        return []
    alike = alike or _mentioning(hints, _look_alikes(hints, pool, screen, gaps))
    if hints.row is not None:
        everything = [node for tier in of_kind(hints.kind, pool)[:1] for node in distinct(tier)]
        grids = rows(alike), [row for row in rows(everything) if len(row) >= abs(nth)]
        return [node for grid in grids for row in _pick(grid, hints.row) for node in _pick(row, nth)][:1]
    ordered = reading_order(alike)
    outwards = hints.side in ("left", "above") or (hints.region or "").endswith("-right")
    return _pick(ordered[::-1] if outwards and nth > 0 else ordered, nth)


def _namesakes(named: Scores, least: int) -> list[Candidate]:
    """Candidates that share the name, if there are enough to count. A series of them beats a mixture."""
    top = max(named.values(), default=0)
    close = distinct([node for node in named if named[node] > top - 0.1])
    repeated = distinct(next((group for group in series([*named]) if len(group) >= least), []))
    are_alike = len({phrase(node.element.label).key if node.element.text else node.shape for node in close}) == 1
    enough = len(close) >= max(least, 2) and are_alike
    return close if enough and not len(close) > len(repeated) > len(close) / 2 else repeated


def _mentioning(hints: Hints, alike: list[Candidate]) -> list[Candidate]:
    """The first row about the bank is the first that speaks of it, if any does."""
    wanted = [phrase(label) for label in hints.labels if hints.kind == "item"]
    texts = {node: [phrase(inner.text) for inner in node.element.subtree() if inner.text] for node in alike}
    speaking = [node for node in alike if any(text.contains(words) for text in texts[node] for words in wanted)]
    return speaking if len(speaking) >= abs(hints.nth or 1) else alike


def _may_be_unlabelled(hints: Hints) -> bool:
    """Whether position may decide although no label fits. The first result must not stand in for a named one."""
    if hints.kind == "item":
        return hints.labels[0].islower()
    return hints.labels_are_guesses or hints.kind in ("icon", "image", "field")


def _pick(ordered: list[T], nth: int) -> list[T]:
    if nth == 0:
        return [ordered[len(ordered) // 2]] if len(ordered) % 2 else []
    return [ordered[nth - 1 if nth > 0 else nth]] if abs(nth) <= len(ordered) else []


def _look_alikes(hints: Hints, pool: list[Candidate], screen: Screen, gaps: Scores | None) -> list[Candidate]:
    least = abs(hints.nth or 1)
    edge = (hints.region or "").split("-")[0]
    if edge:
        pool = [node for node in pool if remoteness(node.box, edge, screen) < 0.25]
    if hints.kind in ("field", "switch"):
        pool = [node for node in pool if node.shape == hints.kind]
    if hints.kind in (None, "any", "item"):
        pool = [node for node in pool if node.shape in ("image", "icon") or _has_content(node)]
    for tier in of_kind(hints.kind or "item", pool):
        if edge in ("top", "bottom"):
            lines = [line for line in rows(distinct(tier)) if len(line) >= least]
            return lines[0 if edge == "top" else -1] if lines else []
        if hints.kind in ("field", "switch") or tier[0].shape == hints.kind == "tab" or hints.side in ("left", "right"):
            return distinct(tier)
        groups = [group for group in series(tier) if len(group) >= least]
        if groups and gaps:
            return distinct(min(groups, key=lambda group: min(gaps[node] for node in group) // 60))
        if groups:
            return distinct(groups[0])
        loose = distinct([node for node in tier if node.shape == hints.kind] or tier)
        if len(loose) >= least and (hints.kind in ("image", "icon", "button") or gaps):
            return loose
    return []


def _has_content(node: Candidate) -> bool:
    return any(inner.label or inner.role == "image" for inner in node.element.subtree())
