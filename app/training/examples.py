"""The invented sentences and labels beside this file, varied afresh for each pass over them."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
MARK = re.compile(r"\{([A-Z]+):([^{}]+)\}")
FREE_TEXT = ("TITLE", "SAYING", "FACT")
SHAPED = ("PHONE", "ID", "SECRET", "AMOUNT", "FILE", "EMAIL")
ON_SCREENS = ("PERSON", "PLACE", "ADDRESS", "ORG", "FILE", *FREE_TEXT)
QUOTES = {"zh": ("“”", "「」", '""', "''", "《》"), "ja": ("「」", "『』"), "de": ("„“", '""')}
JOINTS = {
    "en": (" and ", " and then ", ", then ", " then ", ". ", ". After that, ", ", and also "),
    "zh": ("，然后", "，再", "，并", "。", "，顺便", "然后"),
    "de": (" und ", " und dann ", ". "),
    "es": (" y ", " y luego ", ". "),
    "ja": ("。", "、それから"),
    "hi": (" और ", " और फिर ", "। "),
}
CHOICES = re.compile(r"\{(.*?)\}")
DRAWS = 16  # from each pattern, in one pass
DESCRIPTIONS = ("the {} button", "the {} icon", "{}, button", "btn {}")  # as a planner or a developer names a control
PRICES = (" · $12.50", " ¥30", " (9,99 €)", " ₹499")


class Piece(NamedTuple):
    text: str
    kind: str | None = None  # None for what stays readable


Task = list[Piece]


def pieces(line: str) -> Task:
    plain, *marked = MARK.split(line.replace("\\n", "\n"))
    task = [Piece(plain)]
    for kind, value, after in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        task += [Piece(value, kind), Piece(after)]
    return task


def lines(folder: str, pattern: str = "*") -> Iterator[tuple[str, str]]:
    """Each line with its language, which begins its file's name."""
    for path in sorted((HERE / folder).glob(f"{pattern}.txt")):
        text = path.read_text(encoding="utf-8")
        yield from ((path.stem.split("-")[0], line) for line in text.splitlines() if line and line[0] != "#")


class Examples:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._tasks: dict[str, list[Task]] = defaultdict(list)
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        for language, line in lines("tasks"):
            self._tasks[language].append(task := pieces(line))
            for piece in filter(lambda piece: piece.kind, task):
                self._values[language, piece.kind or ""].append(piece.text)
        self._wording, self._content = (
            sorted({(language, text.strip()) for language, line in lines("labels", name) for text in line.split(" | ")})
            for name in ("*-wording*", "*-content*")
        )
        self._wording += 3 * [
            (language, text) for language, line in lines("labels", "*-common") for text in line.split(" | ")
        ]
        self._effects = {
            text.lower(): (language, effect)
            for language, line in lines("effects")
            for effect, texts in [line.split(": ", 1)]
            for text in texts.split(" | ")
        }
        for language, text in self._content:
            self._values[language, "CONTENT"].append(text)

    def tasks(self) -> Iterator[Task]:
        for language, tasks in self._tasks.items():
            for task in tasks:
                if language in JOINTS and self._chance(0.12):
                    task = self._joined(task, self._random.choice(tasks), language)
                yield self._varied(task, language)

    def labels(self) -> Iterator[tuple[str, bool]]:
        """Each with whether it is content. The values of tasks are content too."""
        named = {text for (_, kind), texts in self._values.items() if kind in ON_SCREENS for text in texts}
        content = [*(text for _, text in self._content), *self._random.sample(sorted(named), len(named) // 3)]
        for texts, is_content in (([text for _, text in self._wording], False), (content, True)):
            for text in filter(None, texts):
                case = self._random.choices([str, str.upper, str.title, str.capitalize, str.lower], [16, 1, 2, 2, 1])
                yield case[0](text), is_content

    def effects(self) -> Iterator[tuple[str, str]]:
        """Each caption or prompt with its effect. Some of the other labels stand for all that has none."""
        for text, (language, effect) in self._effects.items():
            if CHOICES.search(text):
                for _ in range(DRAWS):
                    yield CHOICES.sub(lambda found: self._random.choice(found[1].split("/")), text), effect
            elif language == "en" and text[-1].isalpha() and self._chance(0.2):
                yield self._random.choice(DESCRIPTIONS).format(text), effect
            else:
                yield text + self._random.choice(PRICES) * (effect == "pay" and self._chance(0.15)), effect
        named = {*self._effects, *(one for text in self._effects if text[0] == "{" for one in text[1:-1].split("/"))}
        for labels, effect, share in ((self._wording, "plain", 0.3), (self._content, "content", 0.1)):
            others = (text for _, text in labels if text and text.lower() not in named)
            yield from ((text, effect) for text in others if self._chance(share))

    def _joined(self, first: Task, second: Task, language: str) -> Task:
        joint, opening = self._random.choice(JOINTS[language]), second[0].text
        opening = opening if "." in joint else opening[:1].lower() + opening[1:]
        return [*first[:-1], Piece(first[-1].text.rstrip(".。।") + joint + opening), *second[1:]]

    def _varied(self, task: Task, language: str) -> Task:
        varied: Task = []
        swaps = self._chance(0.7)
        for piece in task:
            if piece.kind and swaps and self._chance(0.75):
                piece = Piece(self._other(piece.kind, language), piece.kind)
            is_bare = varied and (varied[-1].text[-1:].isalpha() or varied[-1].text[-1:] == " ")
            if piece.kind in ("TITLE", "SAYING") and is_bare and self._chance(0.1):
                opening, closing = self._random.choice(QUOTES.get(language, ('""', "''", "“”")))
                varied += [Piece(opening), piece, Piece(closing)]
            else:
                varied.append(piece)
        if self._chance(0.2):
            varied[-1] = Piece(varied[-1].text.rstrip(".。?？।"))
        return [Piece(text.lower(), kind) for text, kind in varied] if self._chance(0.15) else varied

    def _other(self, kind: str, language: str) -> str:
        if kind == "TITLE" and self._values[language, "CONTENT"] and self._chance(0.2):
            return self._random.choice(self._values[language, "CONTENT"])
        borrows = kind not in ("SAYING", "FACT", "AMOUNT") and self._chance(0.08)
        source = self._random.choice(["en", "en", "zh"]) if borrows else language
        value = self._random.choice(self._values[source, kind] or self._values[language, kind])
        return self._scrambled(value) if self._chance(0.4 if kind in SHAPED else 0.02) else value

    def _scrambled(self, value: str) -> str:
        """Of the same shape, with other figures and sometimes other letters."""
        letters = [string.ascii_lowercase, string.ascii_uppercase] if " " not in value and self._chance(0.4) else []
        sorts = [string.digits, *letters]
        return "".join(self._random.choice(next((sort for sort in sorts if c in sort), c)) for c in value)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
