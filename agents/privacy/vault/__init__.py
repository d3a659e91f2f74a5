"""The values that a run withholds, and their placeholders."""

from .entries import Origin
from .values import UnknownPlaceholder, Vault

__all__ = ["Origin", "UnknownPlaceholder", "Vault"]
