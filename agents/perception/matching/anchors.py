"""Finds again the very element that a handle stood for."""

from ....device.screen import Element, Screen
from ...plans import Anchor, Target
from .candidates import Candidate, candidates_of
from .words import phrase

NEAR = 20  # thousandths of the screen


def anchored(target: Target, anchor: Anchor, screen: Screen) -> Candidate | None:
    """The element of the same class and id at the same place, if it still has its name and its row's title."""

    def distance(element: Element) -> float:
        now = Anchor.of(element, screen)
        is_alike = (now.kind, now.id) == (anchor.kind, anchor.id)
        return max(abs(now.x - anchor.x), abs(now.y - anchor.y)) if is_alike else float("inf")

    def says(element: Element, words: str) -> bool:
        texts = (text for part in element.subtree() for text in (part.text, part.description, part.hint))
        return any(words in text or phrase(text).contains(phrase(words)) for text in texts if text)

    def is_the_one(element: Element) -> bool:
        rows = (outer for outer in element.ancestors() if outer.box.height < screen.height / 3)
        is_in_its_row = not target.near or any(says(row, target.near) for row in rows)
        return is_in_its_row and (not (anchor.named and target.labels) or says(element, target.labels[0]))

    there = [element for element in screen.elements if distance(element) <= NEAR and is_the_one(element)]
    if not (element := min(reversed(there), key=distance, default=None)):
        return None
    known = (node for node in candidates_of(screen) if node.element is element)
    return next(known, None) or Candidate(element, element, "icon", inert=False)
