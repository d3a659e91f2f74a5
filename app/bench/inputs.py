"""Invented inputs of any size, for the speed suite."""

from pathlib import Path
from random import Random
from typing import Any

ROW_HEIGHT = 120
WORDS = ["garden", "invoice", "weekly", "travel", "music", "backup", "family", "recipe", "ticket", "photo", "budget"]
SENTENCES = [
    "Text Ada Lovelace on +44 7700 900123 that I will be at 12 Elm Street by six.",
    "Then add Grace Hopper to my contacts, with the address grace@example.com.",
    'Write a note called "Packing list" that says passport, charger and two books.',
    "Set an alarm for a quarter past seven on every weekday.",
    "Find out how much battery is left, and turn on the battery saver.",
    "Join the network Juniper Cafe, whose password is tea-for-2.",
    "Delete the conversation with Alan Turing and block his number.",
    "Look up the next train from Leeds to York tomorrow morning.",
    "Rename this phone to Kitchen spare and change its ringtone.",
    "Last, tell my sister that the parcel arrives on Friday.",
]


def write_dump(folder: Path, nodes: int, seed: int) -> Path:
    """A long list whose rows each have a title, a summary and a switch. The last row is "Night light"."""
    chance, count = Random(seed), nodes // 4
    titles = [f"{' '.join(chance.sample(WORDS, 2)).capitalize()} {number}" for number in range(count - 1)]
    rows = "".join(
        _row(number * ROW_HEIGHT, title, " ".join(chance.sample(WORDS, 5)))
        for number, title in enumerate([*titles, "Night light"])
    )
    page = _node("ListView", (0, 0, 1080, count * ROW_HEIGHT), 'scrollable="true"', rows)
    path = folder / f"{nodes} nodes {seed}.xml"
    path.write_text(f'<hierarchy rotation="0">{page}</hierarchy>', encoding="utf-8")
    return path


def questions(dump: Path) -> list[dict[str, Any]]:
    """As `ecoagent inspect` reads them."""
    target, statement = "the switch beside Night light", "Night light is on"
    hints = {"say": target, "labels": ["Night light"], "role": "switch"}
    checks = {"say": statement, "checks": [{"is": "on", "any": ["Night light"]}]}
    asked = [
        {"id": "locate with hints", "ask": "locate", "target": hints},
        {"id": "locate in plain words", "ask": "locate", "target": target},
        {"id": "verify with checks", "ask": "verify", "expect": checks},
        {"id": "verify in plain words", "ask": "verify", "expect": statement},
        {"id": "describe", "ask": "describe"},
    ]
    return [question | {"xml": str(dump)} for question in asked]


def _row(top: int, title: str, summary: str) -> str:
    parts = (
        _node("TextView", (40, top + 10, 800, top + 60), f'text="{title}"')
        + _node("TextView", (40, top + 60, 800, top + 110), f'text="{summary}"')
        + _node("Switch", (900, top + 30, 1040, top + 90), 'checkable="true" checked="true" clickable="true"')
    )
    return _node("LinearLayout", (0, top, 1080, top + ROW_HEIGHT), 'clickable="true"', parts)


def _node(kind: str, box: tuple[int, int, int, int], attributes: str, children: str = "") -> str:
    bounds = "[{},{}][{},{}]".format(*box)
    common = f'class="android.widget.{kind}" package="com.example.list" enabled="true" bounds="{bounds}"'
    return f"<node {common} {attributes}>{children}</node>"
