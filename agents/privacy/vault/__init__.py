"""The values that a run withholds, and their placeholders."""

from .values import Origin, UnknownPlaceholder, Vault

__all__ = ["Origin", "UnknownPlaceholder", "Vault"]
