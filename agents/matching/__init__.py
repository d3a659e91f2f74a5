"""The one matcher: finds targets and tests checks on a parsed screen."""

from ...device.screen import Element, Screen
from ..plan import Target


def target_for(element: Element, screen: Screen) -> Target:
    label = next((inner.label for inner in element.subtree() if inner.label), element.resource_id or element.role)
    return Target(say=label, labels=[label])


def named(labels: list[str], screen: Screen) -> list[Element]:
    for label in map(str.casefold, labels):
        exact = [e for e in screen.elements if label in map(str.casefold, (e.text, e.description, e.hint, e.resource_id))]
        if found := exact or [e for e in screen.elements if label in e.label.casefold()]:
            return found
    return []


def warm_up() -> None:
    """Load what the first question would otherwise wait for."""
