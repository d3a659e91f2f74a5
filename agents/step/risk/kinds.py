"""A risk is its kind in plain words and its source, such as: send ("Send SMS"). It completes "This would"."""

GRANT = "grant a permission"
# For each of the model's deeds.
KINDS = {
    "send": "send",
    "pay": "pay",
    "delete": "delete",
    "call": "call",
    "install": "install",
    "grant": GRANT,
    "end": "cancel, leave or block something",
    "commit": "do something that is hard to undo",
}
UNKNOWN = "have an effect that is not clear"
MARKED = "take a step that the plan marks as risky"
OVERWRITE = "replace text that was there before"
IN_A_DIALOG = " in a dialog"


def worded(kind: str, caption: str, place: str = "") -> str:
    source = f'"{caption}"' if caption else "a control without a label"
    return f"{kind} ({source}{place})"


def kind_of(risk: str) -> str:
    return risk.partition(" (")[0]


def has_effect(risk: str | None) -> bool:
    """Whether the risk says that its action does something. A doubt or a mark only asked a question."""
    return bool(risk) and kind_of(risk) not in (UNKNOWN, MARKED, OVERWRITE)


def may_be_the_same(risk: str, earlier: str) -> bool:
    """Whether an action may repeat an earlier one. Replacing a text twice does no more harm than once."""
    return kind_of(risk) == kind_of(earlier) if has_effect(risk) else risk == earlier and kind_of(risk) != OVERWRITE
