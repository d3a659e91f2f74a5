"""What goes to the cloud: redacted tasks, screen descriptions, and the vault that holds what was withheld."""

from .guard import Privacy, warm_up
from .screen.description import Description
from .vault import UnknownPlaceholder, Vault

__all__ = ["Description", "Privacy", "UnknownPlaceholder", "Vault", "warm_up"]
