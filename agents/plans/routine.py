"""A plan that worked, kept so that the same task needs no cloud again."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import BaseModel, Field

from ..ids import new_id
from .model import Plan


class Routine(BaseModel):
    id: str = Field(default_factory=new_id)
    task: str = Field(min_length=1)  # redacted, so its placeholders are the parameters
    plan: Plan
    caveat: str | None = None  # why it is only offered; without one it runs by itself
    starts_in: str | None = None  # the package that must be in front, when the plan opens no app first
    demo: bool = False  # learned on a demo phone, so it never drives a real one
    learned: bool = False  # from a run, and not edited or imported since


class Routines(Protocol):
    def find(self, task: str) -> Routine | None:
        """The routine for this redacted task."""

    def list(self) -> Sequence[Routine]:
        """The latest first."""
        ...

    def save(self, routine: Routine) -> None:
        """Add it, or replace the one with the same id or task."""
