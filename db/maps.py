"""One owner's maps of apps."""

from collections.abc import Callable

from sqlmodel import select

from ..agents.maps import AppMap
from .database import Database
from .tables import MapRow


class MapShelf:
    """Implements Maps."""

    def __init__(self, database: Database, owner: str, demo: bool) -> None:
        self._database, self._owner, self._demo = database, owner, demo

    def get(self, package: str) -> AppMap | None:
        with self._database.reading() as session:
            row = session.get(MapRow, (self._owner, self._demo, package))
            return AppMap.model_validate_json(row.data) if row else None

    def update(self, package: str, change: Callable[[AppMap], None]) -> AppMap:
        with self._database.writing() as session:
            row = session.get(MapRow, (self._owner, self._demo, package))
            app_map = AppMap.model_validate_json(row.data) if row else AppMap(package=package, demo=self._demo)
            change(app_map)
            session.merge(self._row(app_map))
        return app_map

    def add(self, app_map: AppMap) -> bool:
        """Whether it was added, which it is not if its app has a map."""
        with self._database.writing() as session:
            if is_new := not session.get(MapRow, (self._owner, self._demo, app_map.package)):
                session.add(self._row(app_map))
        return is_new

    def delete(self, package: str) -> None:
        with self._database.writing() as session:
            if row := session.get(MapRow, (self._owner, self._demo, package)):
                session.delete(row)

    def _row(self, app_map: AppMap) -> MapRow:
        data = app_map.model_dump_json(exclude_defaults=True)
        return MapRow(owner=self._owner, demo=self._demo, package=app_map.package, data=data)

    def list(self) -> list[AppMap]:
        query = select(MapRow).filter_by(owner=self._owner, demo=self._demo).order_by(MapRow.package)
        with self._database.reading() as session:
            return [AppMap.model_validate_json(row.data) for row in session.exec(query)]
