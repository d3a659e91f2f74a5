"""What goes to the cloud: redacted tasks, screen descriptions, and the vault that holds what was withheld."""

from .guard import Privacy, warm_up
from .vault import UnknownPlaceholder, Vault

__all__ = ["Privacy", "UnknownPlaceholder", "Vault", "warm_up"]
