"""Which of several choices is selected, where the tree does not say: the one with a tick, or of another colour."""

import numpy as np

from ....device.screen import Element
from ....device.screen.frame import View

TICKS = "✓✔☑√"
DISTINCT = 40  # of 255, between two colours


def stands_out(element: Element, view: View) -> bool | None:
    """Whether it is the one that differs from all its peers. None if no single one does."""
    around = [element, *element.ancestors()][:4]
    for choice in [outer for outer in around if outer.clickable] + around:
        peers = [peer for peer in (choice.parent.children if choice.parent else []) if _is_peer(peer, choice)]
        if len(peers) > 1 and choice.role != "field":
            odd = _ticked(peers) or _of_another_colour(peers, view)
            return odd is choice if odd else None
    return None


def _is_peer(peer: Element, choice: Element) -> bool:
    is_alike = peer.class_name == choice.class_name and abs(peer.box.height - choice.box.height) <= 8
    is_in_line = abs(peer.box.top - choice.box.top) <= 8 or (peer.box.left, peer.box.right) == (
        choice.box.left,
        choice.box.right,
    )
    return (
        is_alike
        and is_in_line
        and peer.clickable == choice.clickable
        and any(map(str.isalnum, "".join(e.label for e in peer.subtree())))
    )


def _ticked(peers: list[Element]) -> Element | None:
    def is_tick(part: Element) -> bool:
        return (bool(part.text) and part.text.strip() in TICKS) or (
            part.role == "image" and "check" in part.resource_id
        )

    ticked = [peer for peer in peers if any(map(is_tick, peer.subtree()))]
    return ticked[0] if len(ticked) == 1 else None


def _of_another_colour(peers: list[Element], view: View) -> Element | None:
    """Of two, either could be the odd one."""
    if not view.frame or len(peers) < 3:
        return None
    colours = np.array([_paper_and_ink(peer, view) for peer in peers])
    gaps = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
    second, first = np.sort(gaps)[-2:]
    return peers[int(gaps.argmax())] if first > DISTINCT and first > 2.5 * second else None


def _paper_and_ink(peer: Element, view: View) -> np.ndarray:
    assert view.frame
    box = next((part for part in peer.subtree() if part.text), peer).box
    left, top, right, bottom = (round(edge / view.scale) for edge in box)
    pixels = np.asarray(view.frame.image.crop((left, top, max(right, left + 1), max(bottom, top + 1))), float).reshape(
        -1, 3
    )
    paper = np.median(pixels, axis=0)
    contrast = np.abs(pixels - paper).sum(axis=1)
    return np.concatenate([paper, pixels[contrast >= 0.8 * contrast.max()].mean(axis=0)])
