"""What an app and its launcher activities are called, in every language."""

from collections.abc import Sequence

from .binary import AXMLParser, constants
from .labels import Labels, class_name
from .table import Table

LAUNCHER = "android.intent.category.LAUNCHER"
MAX_REFERENCES = 4  # from one string to another
MAX_ACTIVITIES = 32
MAX_LABEL = 80


def read_manifest(data: bytes, tables: Sequence[Table]) -> tuple[str, Labels]:
    """The package's name, and its labels."""
    package, activity = "", {}
    labels: dict[str, str | int] = {}  # a text, or the id of a resource
    parser = AXMLParser(data)
    while parser.is_valid() and (event := next(parser)) != constants.END_DOCUMENT:
        if event != constants.START_TAG:
            continue
        attributes = _attributes(parser)
        if parser.name == "manifest":
            package = str(attributes.get("package", ""))
        elif parser.name == "application":
            labels[""] = attributes.get("label", "")
        elif parser.name in ("activity", "activity-alias"):
            activity = attributes
        elif parser.name == "category" and attributes.get("name") == LAUNCHER and len(labels) <= MAX_ACTIVITIES:
            labels[class_name(package, str(activity.get("name", "")))] = activity.get("label", labels.get("", ""))
    texts = {label: _texts(label, tables) for label in set(labels.values())}
    return package, {owner: texts[label] for owner, label in labels.items() if texts[label]}


def _attributes(parser: AXMLParser) -> dict[str, str | int]:
    return {
        parser.getAttributeName(n): parser.getAttributeValue(n) or parser.getAttributeValueData(n)
        for n in range(parser.getAttributeCount())
    }


def _texts(label: str | int, tables: Sequence[Table]) -> list[str]:
    texts, ids = ({label}, set()) if isinstance(label, str) else (set(), {label})
    for _ in range(MAX_REFERENCES):
        entries = [entry for table in tables if ids for entry in table.entries(ids)]
        texts.update(text for entry in entries for text in entry.texts)
        ids = {reference for entry in entries for reference in entry.references}
    return sorted(text for text in texts if 0 < len(text) <= MAX_LABEL)
