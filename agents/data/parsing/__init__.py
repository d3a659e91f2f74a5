"""Numbers, amounts, dates, times and durations, read from a text or from a whole list."""

from .parser import Parser
from .values import Day

__all__ = ["Day", "Parser"]
