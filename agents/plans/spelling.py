"""Other ways in which models and people write a plan's parts. Only what has one possible meaning is accepted."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

Data = dict[str, Any]


def _table(**spellings: str) -> dict[str, str]:
    return {other: proper for proper, others in spellings.items() for other in [proper, *others.split()]}


KEYS = _table(
    goals="subgoals sub_goals", goal="subgoal sub_goal", steps="actions",
    target="element", text="app app_name into as value answer question", labels="label", checks="check",
    expect="expects expected expectation expectations verify", skip="skipped", seconds="secs", sql="query",
)  # fmt: skip
ACTIONS = _table(
    tap="click", long_press="longpress long_click long_tap", type="input input_text type_text enter_text set_text",
    clear="clear_text", enter="press_enter keyboard_enter", back="go_back press_back navigate_back",
    home="go_home press_home navigate_home", open_app="openapp launch launch_app start_app", wait="sleep",
    ask="ask_user", give_up="giveup", double_tap="double_click", each="for_each foreach", open_link="open_url",
)  # fmt: skip
ROLES = _table(
    button="", field="input textbox textfield text_field edittext", switch="toggle checkbox radio",
    item="list_item row", tab="",
)  # fmt: skip
SIDES = _table(
    left="", right="", above="", below="under", row="same_row", top="upper", bottom="lower", center="centre middle"
)
CHECKS = _table(
    shown="visible present exists", gone="hidden absent not_shown not_visible", field="", selected="",
    on="checked", off="unchecked",
)  # fmt: skip
ORDINALS = {"first": 1, "second": 2, "third": 3, "last": -1}
DIRECTIONS = ("up", "down", "left", "right")
TARGET_HINTS = ("labels", "role", "near", "side", "nth", "take")
# Where one of these does not belong, passing over it would change what the plan does.
MEANINGFUL = {"goals", "steps", "action", "target", "text", "expect", "checks", "skip", "optional", "sql", "risky"}
UNSUPPORTED = {"repeat", "times", "count", "until", "if", "when", "condition", "then", "submit", "enter", "not"}


def keyword(given: Any) -> Any:
    return re.sub(r"[\s_-]+", "_", normalize("NFKC", given).strip().lower()) if isinstance(given, str) else given


def proper_keys(given: Data, own: Collection[str]) -> Data:
    """Notes such as "comment" are kept, to be ignored later. Empty values count as absent."""
    data: Data = {}
    for written, value in given.items():
        name = keyword(str(written))
        name = KEYS[name] if name not in own and KEYS.get(name) in own else name
        blank = value in (None, {}) or (isinstance(value, str) and not value.strip() and name != "text")
        if not blank and data.setdefault(name, value) != value:
            also = "" if keyword(written) == name else f', once as "{written}"'
            raise ValueError(f'"{name}" is given twice{also}; keep one')
    return data


def refuse_lost_keys(data: Data, own: Collection[str]) -> None:
    for name in [name for name in data if name not in own]:
        if name in MEANINGFUL or KEYS.get(name) == "expect":
            raise ValueError(f'"{name}" does not belong here; check the brackets around it')
        if name in UNSUPPORTED and data[name] is not False:
            raise ValueError(f'"{name}" is not part of a plan; write each action as a step of its own')
        if meant := get_close_matches(name[:40], [key for key in own if key not in data], 1, 0.75):
            raise ValueError(f'"{name}" is not known; did you mean "{meant[0]}"? Correct or remove it')


def plan(data: Data) -> Data:
    if "goals" not in data and isinstance(data.get("plan"), dict) and len(data) == 1:
        return plan(proper_keys(data["plan"], ["goals"]))
    data.setdefault("thought", data.get("reflection", ""))
    if "goals" not in data and "steps" in data:
        data["goals"] = [{"goal": data.pop("goal", ""), "steps": data.pop("steps")}]
    return data


def goal(data: Data) -> Data:
    return {"goal": data.get("title") or data.get("name") or data.get("description", "")} | data


def step(data: Data) -> Data:
    action = keyword(data.get("action"))
    if not isinstance(action, str):
        return data
    if motion := re.fullmatch(r"(scroll|swipe)_(up|down|left|right)", action):
        action = motion[1]
        if keyword(data.setdefault("direction", motion[2])) != motion[2]:
            raise ValueError('"action" and "direction" name different directions; keep one')
    action = data["action"] = ACTIONS.get(action, action)
    if action in ("scroll", "swipe") and "direction" not in data:
        for name in [name for name in ("text", "target") if keyword(data.get(name)) in DIRECTIONS][:1]:
            data["direction"] = data.pop(name)
    if action != "collect" and "as" in data and data.setdefault("text", data["as"]) != data.pop("as"):
        raise ValueError('"text" is given twice, once as "as"; keep one')
    if action == "wait":
        _seconds(data)
    else:
        data.pop("seconds", None)
    if isinstance(data.get("expect"), list) and all(isinstance(one, dict) for one in data["expect"]):
        data["expect"] = {"checks": data["expect"]}
    for part, hints in (("target", TARGET_HINTS), ("expect", ("checks",))):
        _move_hints(data, part, hints)
        if isinstance(data.get(part), dict) and not any(data[part].values()):
            del data[part]
    return data


def target(data: Data) -> Data:
    if "text" in data and "labels" not in data:
        data["labels"] = data.pop("text")
    data.pop("text", None)
    if "say" not in data and (words := data.get("description") or next(iter(_listed(data.get("labels"))), None)):
        data["say"] = words
    # A hint only narrows the search, so one that is not understood is left out.
    data["role"] = ROLES.get(keyword(str(data.get("role"))))
    data["side"] = _side(keyword(str(data.get("side"))))
    if isinstance(nth := keyword(data.get("nth")), str):
        data["nth"] = ORDINALS.get(nth) or re.sub(r"(st|nd|rd|th)$", "", data["nth"].strip())
    return data


def check(data: Data) -> Data:
    if len(data) == 1 and (name := next(iter(data))) in CHECKS:  # {"shown": ["Saved"]}
        data = {"is": name, "any": data[name]}
    for other, proper in (("kind", "is"), ("labels", "any"), ("label", "any"), ("text", "any")):
        if other in data and proper not in data:
            data[proper] = data.pop(other)
    if "all" in data:
        raise ValueError('"all" is not known; use "any", in one check for each label')
    if isinstance(kind := keyword(data.get("is")), str):
        data["is"] = CHECKS.get(kind, kind)
    return data


def expectation(data: Data) -> Data:
    if "checks" in data:
        data["checks"] = _listed(data["checks"])
    if "say" not in data and (words := data.get("description") or data.pop("text", None)):
        data["say"] = words
    elif "say" not in data and data.get("checks"):
        data["say"] = " and ".join(map(_in_words, data["checks"]))
    return data


def _in_words(given: Any) -> str:
    data = check(proper_keys(given, [])) if isinstance(given, dict) else {}
    labels = " or ".join(f'"{label}"' for label in _listed(data.get("any")))
    return f"a field holds {labels or 'anything'}" if data.get("is") == "field" else f"{labels} is {data.get('is')}"


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]


def _side(given: str) -> str | None:
    words = {SIDES.get(word) for word in [given, *given.split("_")]} - {None}
    vertical, horizontal = words & {"top", "bottom"}, words & {"left", "right"}
    if len(vertical) == len(horizontal) == 1:
        return f"{vertical.pop()}-{horizontal.pop()}"
    words = words - {"center"} or words  # "bottom-center"
    return words.pop() if len(words) == 1 else None


def _seconds(data: Data) -> None:
    for name in ("seconds", "duration", "time", "text", "ms"):
        if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?(ms|s|secs?|seconds?)?", str(data.get(name)).strip().lower()):
            del data[name]
            data["seconds"] = float(found[1]) / (1000 if "ms" in (name, found[2]) else 1)
            return


def _move_hints(data: Data, part: str, hints: Collection[str]) -> None:
    """Hints that stand beside a target or an expectation instead of inside it."""
    inner = data.get(part, {})
    beside = [name for name in data if KEYS.get(name, name) in hints]
    if beside and isinstance(inner, str | dict):
        data[part] = {name: data.pop(name) for name in beside} | ({"say": inner} if isinstance(inner, str) else inner)
