"""The SQLite file: opening it, migrating it, transactions, and its faults in plain words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from ..device.errors import UserError

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 30
SMALLEST_FILE = 512  # bytes: one page

DAMAGED = "Restore it from a backup, or move it aside to start a new one."
REMEDIES = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_ERROR: DAMAGED,  # such as a missing table
    sqlite3.SQLITE_BUSY: "Close the other program that is using it.",
}
UNWRITABLE = "Check that the disk has free space and the folder is yours, or choose another with --data-dir."


class StoreError(UserError):
    """The store could not be read or written. What was being written is not stored."""


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ecoagent.db"
        self._writer = threading.Lock()  # quicker among threads than SQLite's own sleeping and retrying
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            connect_args={"isolation_level": None, "timeout": BUSY_SECONDS},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _prepare)
        with self.explaining():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(folder.iterdir()):  # a folder that holds other things keeps its permissions
                folder.chmod(0o700)
            with FileLock(folder / "migration.lock", mode=0o600):
                if not self.path.exists():
                    self._create()
                elif self.path.stat().st_size < SMALLEST_FILE:  # SQLite would take it for a new one
                    raise StoreError(f"The database {self.path} has been emptied, and its ledger with it. {DAMAGED}")
                self._migrate()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the faults of the disk and of SQLite into a StoreError."""
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            fault = error.orig if isinstance(error, DBAPIError) else error
            remedy = REMEDIES.get(getattr(fault, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF, UNWRITABLE)
            raise StoreError(f"The database {self.path} cannot be used: {fault}. {remedy}") from error
        except OSError as error:
            cause = f"The data folder {self.path.parent} cannot be used: {error.strerror}."
            raise StoreError(f"{cause} {UNWRITABLE}") from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view, whatever is written meanwhile."""
        with self.explaining(), Session(self._engine) as session:
            session.connection().exec_driver_sql("BEGIN")
            yield session

    @contextmanager
    def writing(self, durable: bool = False) -> Iterator[Session]:
        """Every commit survives a killed process; a durable one also survives a power cut."""
        with self._writer, self.explaining(), Session(self._engine) as session:
            session.connection().exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()

    def erase_leftovers(self) -> None:
        """Rewrite the file and empty its log, since both keep old copies of changed rows."""
        with self._writer, self.explaining(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreError(
                    f"Another program is reading {self.path}, so deleted text is still in the file's log. "
                    "Close that program; the log is emptied when the console closes."
                )

    def close(self) -> None:
        self._engine.dispose()

    def _create(self) -> None:
        """It gets its name once it has its first page, so an empty file always means damage."""
        draft = self.path.with_suffix(".new")
        draft.touch(mode=0o600)  # SQLite gives its side files the same permissions
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode = WAL").close()
        draft.replace(self.path)

    def _migrate(self) -> None:
        known = sorted(script.name.split("_")[0] for script in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self._engine.connect() as connection:
            ask = connection.exec_driver_sql
            versioned = ask("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").scalar()
            version = versioned and ask("SELECT version_num FROM alembic_version").scalar()
            if version and version not in known:
                raise StoreError(
                    f"The database {self.path} was written by a newer EcoAgent (schema {version}). "
                    "Upgrade EcoAgent, or choose another folder with --data-dir."
                )
            ask("PRAGMA journal_mode = WAL").close()
        if version == known[-1]:
            return
        from alembic import command, config  # slow to import, and seldom needed

        with self.writing(durable=True) as session:
            settings = config.Config(attributes={"connection": session.connection()})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")
    connection.create_function("casefold", 1, str.casefold, deterministic=True)
