"""What goes to the cloud: redacted tasks, screen descriptions, and the vault that holds what was withheld."""

from .vault import UnknownPlaceholder, Vault

__all__ = ["UnknownPlaceholder", "Vault"]
