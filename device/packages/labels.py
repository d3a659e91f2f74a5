"""An app's labels, and a mention of one in a text."""

from typing import NamedTuple

Labels = dict[str, list[str]]  # in every language, by launcher activity; the application's own are under ""


class AppMention(NamedTuple):
    start: int
    end: int
    package: str


def class_name(package: str, activity: str) -> str:
    """The full name of an activity that may be written as ".Main" or "Main"."""
    return activity if "." in activity[1:] and activity[0] != "." else f"{package}.{activity.lstrip('.')}"
