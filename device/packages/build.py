"""Writes an index. As a program: `build INDEX strings|labels MANIFEST TABLE...`, where the manifest may be missing."""

import json
import sqlite3
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path

from .folding import INVISIBLE, fold
from .formats import SLOT, is_usable, literals, readings
from .index import MAX_LENGTH, SCHEMA, anchors, digest
from .manifest import read_manifest
from .table import Entry, Table

MAX_PHRASE = 40


def build(target: Path, with_strings: bool, manifest: Path, table_files: Sequence[Path]) -> None:
    tables = [Table(path.read_bytes()) for path in table_files]
    package, labels = "", {}
    with suppress(Exception):  # the strings are of use without a manifest
        package, labels = read_manifest(manifest.read_bytes(), tables)
    with closing(sqlite3.connect(target)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -64000;" + SCHEMA)
        database.execute("INSERT INTO about VALUES (?, ?)", (package, json.dumps(labels)))
        if with_strings:
            _write_strings(database, (entry for table in tables for entry in table.entries()))


def _write_strings(database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    names: dict[str, int] = {}
    patterns: dict[str, int] = {}
    for locale, group in groupby(entries, lambda entry: entry.locale):
        plain, phrases = [], {}
        for entry in group:
            name = names.setdefault(entry.name, len(names))
            short = phrases.setdefault(name, [])
            for text in filter(_is_wording, entry.texts):
                texts = readings(text)
                for folded in map(fold, texts):
                    if not SLOT.search(folded):
                        plain.append((digest(folded), locale, name))
                    elif is_usable(folded):
                        patterns.setdefault(folded, name)
                short += _phrases(texts)
        database.executemany("INSERT OR IGNORE INTO plain VALUES (?, ?, ?)", plain)
        packed = zlib.compress(json.dumps(phrases, ensure_ascii=False).encode(), 1)
        database.execute("INSERT INTO phrases VALUES (?, ?)", (locale, packed))
    database.executemany("INSERT INTO names VALUES (?, ?)", ((number, name) for name, number in names.items()))
    filed = Counter[str]()
    for pattern, name in patterns.items():
        literal = max(literals(pattern), key=len)
        anchor = min(anchors(literal) or literal.strip() or literal, key=filed.__getitem__)  # keeps each list short
        filed[anchor] += 1
        database.execute("INSERT INTO patterns VALUES (?, ?, ?, ?)", (anchor, literal, pattern.encode(), name))


def _is_wording(text: str) -> bool:
    return 0 < len(text) <= MAX_LENGTH and not text.startswith("res/")


def _phrases(texts: set[str]) -> list[str]:
    """The barest reading of a string that takes no arguments, if it is short."""
    phrase = " ".join(INVISIBLE.sub("", min(texts, key=len)).split())
    fits = len(phrase) <= MAX_PHRASE and any(map(str.isalpha, phrase)) and not any(map(SLOT.search, texts))
    return [phrase] if fits else []


if __name__ == "__main__":
    index, what, manifest_file, *files = sys.argv[1:]
    build(Path(index), what == "strings", Path(manifest_file), [*map(Path, files)])
