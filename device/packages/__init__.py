"""The strings and the labels in an app's package files."""

from .labels import AppMention
from .local import read_package
from .strings import AppStrings, Match

__all__ = ["AppMention", "AppStrings", "Match", "read_package"]
