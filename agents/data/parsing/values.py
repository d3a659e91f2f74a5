"""What a text says, before its list has decided between the possible readings."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple


class Figure(NamedTuple):
    digits: str  # with their separators
    sign: str = ""
    currency: str = ""
    prefixed: bool = False  # the currency comes first
    scale: int = 1
    unit: str = ""  # the first character of what follows, if that is a word, "%" or "°"

    @property
    def cents(self) -> bool:
        return self.digits[-3:-2] in (".", ",")

    @property
    def money(self) -> int:
        """How much it looks like an amount."""
        return 4 * bool(self.currency) + (0 if self.unit and not self.currency else 2 * bool(self.sign) + self.cents)


class Day(NamedTuple):
    """The parts of a date that are given."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None

    @classmethod
    def of(cls, date: datetime.date) -> "Day":
        return cls(date.year, date.month, date.day)


@dataclass
class Span:
    """A stretch of text, with each thing that it can be: "3:45" is a time or a duration."""

    start: int = 0
    end: int = 0
    figure: Figure | None = None
    day: Day | None = None
    orders: dict[str, Day] = field(default_factory=dict)  # a date in figures, as read in "DMY", "MDY" and "YMD"
    separator: str = ""  # between those figures
    time: str | None = None
    minutes: float | None = None
    weak: bool = False  # among other words it is as likely something else: "Sun", "1/2", "6s"

    @property
    def dated(self) -> bool:
        return self.day is not None or bool(self.orders)


class Phrase(NamedTuple):
    """A cell, or one of its parts between bullets."""

    text: str
    spans: list[Span]
    label: str  # the letters outside its spans
