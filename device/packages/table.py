"""The texts in a resources.arsc.

`axml` reads the chunks, pools and configurations. The entries are read here: its parser misreads sparse ones, and
keeps an object for each.
"""

import io
import struct
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .binary import ARSCHeader, ARSCResTableConfig, StringBlock, constants

TEXT_TYPES = ("string", "plurals", "array")
PSEUDO_LOCALES = ("en-XA", "ar-XB", "en-XC")
SPARSE, OFFSET16 = 1, 2  # a type chunk's flags
COMPLEX, COMPACT = 1, 8  # an entry's
MAX_EXPANSION = 16  # entries can share their texts, so a small table could stand for gigabytes


class Entry(NamedTuple):
    name: str
    locale: str  # such as "de-AT"; empty for the default
    texts: list[str]
    references: list[int]  # the ids of other resources


class Table:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._stream = io.BufferedReader(io.BytesIO(data))
        self._allowance = MAX_EXPANSION * len(data) + 100_000
        table = ARSCHeader(self._stream, constants.RES_TABLE_TYPE)
        self._texts = self._pool(next(self._chunks(table, constants.RES_STRING_POOL_TYPE)).start)
        self._types = [*self._text_types(table)]

    def entries(self, ids: Collection[int] | None = None) -> Iterator[Entry]:
        """All strings, plurals and arrays, or those with these ids."""
        for chunk, type_id, type_name, keys in self._types:
            flags, count, first = struct.unpack_from("<9xB2xII", self._data, chunk.start)
            self._spend(count)
            self._texts._cache.clear()  # the pool would keep every text that it has decoded
            locale = self._locale(chunk)
            if locale in PSEUDO_LOCALES:
                continue
            for index, offset in self._offsets(chunk.start + chunk.header_size, flags, count):
                if ids is None or type_id | index in ids:
                    key, values = self._values(chunk.start + first + offset)
                    texts = [self._texts[data] for kind, data in values if kind == constants.TYPE_STRING]
                    references = [data for kind, data in values if kind in (constants.TYPE_REFERENCE, 7)]  # or dynamic
                    name = f"{type_name}/{keys[key]}"
                    self._spend(len(name) + 8 * len(values) + sum(map(len, texts)))
                    yield Entry(name, locale, texts, references)

    def _text_types(self, table: ARSCHeader) -> Iterator[tuple[ARSCHeader, int, str, StringBlock]]:
        for package in self._chunks(table, constants.RES_TABLE_PACKAGE_TYPE):
            package_id, types_at, keys_at, shift = struct.unpack_from("<8xI256xI4xI4xI", self._data, package.start)
            types, keys = self._pool(package.start + types_at), self._pool(package.start + keys_at)
            for chunk in self._chunks(package, constants.RES_TABLE_TYPE_TYPE):
                number = self._data[chunk.start + 8]
                name = types[number - 1 - (shift if package.header_size >= 288 else 0)]
                if name in TEXT_TYPES:
                    yield chunk, package_id << 24 | number << 16, name, keys

    def _chunks(self, parent: ARSCHeader, kind: int) -> Iterator[ARSCHeader]:
        at = parent.start + parent.header_size
        while at + ARSCHeader.SIZE <= parent.end:
            self._stream.seek(at)
            chunk = ARSCHeader(self._stream)
            if chunk.end > min(parent.end, len(self._data)):
                raise ValueError("a chunk is cut off")
            at = chunk.end
            if chunk.type == kind:
                yield chunk

    def _pool(self, at: int) -> StringBlock:
        self._stream.seek(at)
        size = ARSCHeader(self._stream, constants.RES_STRING_POOL_TYPE).size
        self._spend(size)
        return StringBlock(self._stream, size)

    def _locale(self, chunk: ARSCHeader) -> str:
        self._stream.seek(chunk.start + 20)
        config = ARSCResTableConfig(self._stream)
        if not config.locale:
            return ""
        language, _, region = config.get_language_and_region().partition("-r")
        script = getattr(config, "localeScript", b"").strip(b"\0").decode()
        return "-".join(filter(None, (language, region or script)))

    def _offsets(self, at: int, flags: int, count: int) -> Iterator[tuple[int, int]]:
        """The index and the offset of each entry that is present."""
        if flags & SPARSE:
            return ((index, 4 * offset) for index, offset in struct.iter_unpack("<HH", self._data[at : at + 4 * count]))
        code, unit, absent = ("H", 4, 0xFFFF) if flags & OFFSET16 else ("I", 1, 0xFFFFFFFF)
        offsets = struct.unpack_from(f"<{count}{code}", self._data, at)
        return ((index, unit * offset) for index, offset in enumerate(offsets) if offset != absent)

    def _values(self, at: int) -> tuple[int, list[tuple[int, int]]]:
        """An entry's key, and the type and data of each of its values."""
        size, flags, key = struct.unpack_from("<HHI", self._data, at)
        if flags & COMPACT:
            return size, [(flags >> 8, key)]
        if not flags & COMPLEX:
            return key, [struct.unpack_from("<3xBI", self._data, at + size)]
        (count,) = struct.unpack_from("<12xI", self._data, at)
        return key, [*struct.iter_unpack("<7xBI", self._data[at + size : at + size + 12 * count])]

    def _spend(self, amount: int) -> None:
        self._allowance -= amount
        if self._allowance < 0:
            raise ValueError("the table repeats itself too much")
