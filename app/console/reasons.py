"""Why each label of a screen was let into a request."""

import re
from typing import NamedTuple

from ...agents.events import ScreenDescribed
from ...agents.privacy.screen.wording import BY_MODEL

_RESOURCE = re.compile(r"(?:(?P<name>\S+/\S+) )?(?P<why>.*)", re.DOTALL)


class Group(NamedTuple):
    why: str
    labels: dict[str, str]  # each with the name of its resource, if it has one
    by_model: bool


def grouped(screens: list[ScreenDescribed], sent: str) -> list[Group]:
    """By reason, the model's first. A label that was masked while the request was held did not go up."""
    labels = {label: why for described in screens for label, why in described.labels.items()}
    groups: dict[str, dict[str, str]] = {BY_MODEL: {}}
    for label, why in labels.items():
        if label in sent and (parts := _RESOURCE.fullmatch(why)):
            groups.setdefault(parts["why"], {})[label] = parts["name"] or ""
    return [Group(why[:1].upper() + why[1:], found, why == BY_MODEL) for why, found in groups.items() if found]
