"""A package's strings as an SQLite file, which opens at once and stays on disk."""

import hashlib
import json
import sqlite3
import threading
import weakref
import zlib
from pathlib import Path
from typing import Any

from .labels import Labels

FORMAT = 2  # part of each file's name; raise it when the schema, the folding or the patterns change
SCHEMA = """
CREATE TABLE about (package TEXT, labels TEXT);
CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE plain (digest INTEGER, locale TEXT, name INTEGER, PRIMARY KEY (digest, locale)) WITHOUT ROWID;
CREATE TABLE patterns (anchor TEXT, literal TEXT, pattern BLOB, name INTEGER, PRIMARY KEY (anchor, pattern))
    WITHOUT ROWID;
CREATE TABLE phrases (locale TEXT, by_name BLOB);
"""
ANCHOR = 4  # characters of a pattern's own text, under which it is filed; one if it has fewer
MAX_LENGTH = 4000  # of a string or a label


class Unreadable(Exception):
    """A package, or its index, is malformed or too large."""


def digest(folded: str) -> int:
    return int.from_bytes(hashlib.blake2b(folded.encode(errors="replace"), digest_size=8).digest(), signed=True)


def anchors(text: str) -> list[str]:
    return [text[at : at + ANCHOR] for at in range(len(text) - ANCHOR + 1)]


class Index:
    """Safe to share between threads. Once the file proves to be damaged it holds nothing, and `damaged` is set."""

    def __init__(self, path: Path, in_memory: bool = False) -> None:
        self.damaged = False
        self._lock = threading.Lock()
        try:
            source = ":memory:" if in_memory else f"{path.resolve().as_uri()}?immutable=1&mode=ro"
            self._database = sqlite3.connect(source, uri=True, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            if in_memory:
                self._database.deserialize(path.read_bytes())
            [(package, labels)] = self._rows("SELECT package, labels FROM about")
            self.package: str = package
            self.labels: Labels = json.loads(labels)
        except (sqlite3.Error, ValueError, TypeError) as fault:
            raise Unreadable from fault

    def name_of(self, folded: str) -> str | None:
        query = "SELECT names.name FROM plain JOIN names ON id = plain.name WHERE digest = ? ORDER BY locale LIMIT 1"
        return next((name for (name,) in self._rows(query, digest(folded))), None)

    def locales_of(self, folded: str) -> set[str]:
        return {locale for (locale,) in self._rows("SELECT locale FROM plain WHERE digest = ?", digest(folded))}

    def patterns_in(self, folded: str) -> list[tuple[str, str]]:
        """The patterns whose longest run of text occurs in this one, each with its resource's name."""
        query = """SELECT pattern, names.name FROM json_each(?) CROSS JOIN patterns ON anchor = value
            CROSS JOIN names ON names.id = patterns.name WHERE instr(?, literal)"""
        rows = self._rows(query, json.dumps([*{*anchors(folded), *folded}], ensure_ascii=False), folded)
        return [(pattern.decode(errors="replace"), name) for pattern, name in rows]

    def phrases(self, locale: str) -> dict[str, list[str]]:
        """The short strings of each resource that this locale defines."""
        found: dict[str, list[str]] = {}
        try:
            for (packed,) in self._rows("SELECT by_name FROM phrases WHERE locale = ?", locale):
                for name, phrases in json.loads(zlib.decompress(packed)).items():
                    found.setdefault(name, []).extend(phrases)
        except (zlib.error, TypeError):
            self.damaged = True
        return found

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return [] if self.damaged else self._database.execute(query, values).fetchall()
            except sqlite3.DatabaseError:
                self.damaged = True
                return []
