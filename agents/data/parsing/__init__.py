"""Numbers, amounts, dates, times and durations, read from a text or from a whole list."""

from .parser import Parser

__all__ = ["Parser"]
