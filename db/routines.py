"""One owner's saved routines."""

import time

from sqlmodel import col, delete, or_, select

from ..agents.plans.routine import Routine
from .database import Database
from .tables import RoutineRow


class RoutineShelf:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner
        self._owned = col(RoutineRow.owner) == owner

    def find(self, task: str) -> Routine | None:
        return next(iter(self._select(task=task)), None)

    def get(self, routine_id: str) -> Routine | None:
        return next(iter(self._select(id=routine_id)), None)

    def save(self, routine: Routine) -> None:
        """Add it, or replace the one with the same id or task."""
        same = or_(RoutineRow.id == routine.id, RoutineRow.task == routine.task)
        data = routine.model_dump_json()
        with self._database.writing() as session:
            session.exec(delete(RoutineRow).where(self._owned, same))
            session.add(
                RoutineRow(owner=self._owner, id=routine.id, task=routine.task, saved_at=time.time(), data=data)
            )

    def delete(self, routine_id: str) -> None:
        with self._database.writing() as session:
            session.exec(delete(RoutineRow).where(self._owned, col(RoutineRow.id) == routine_id))

    def _select(self, **columns: str) -> list[Routine]:
        query = select(RoutineRow).where(self._owned).filter_by(**columns).order_by(col(RoutineRow.saved_at).desc())
        with self._database.reading() as session:
            return [Routine.model_validate_json(row.data) for row in session.exec(query)]

    def list(self) -> list[Routine]:
        """The latest first."""
        return self._select()
