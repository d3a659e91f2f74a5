"""Android's binary resource formats, laid out as aapt2 writes them: a resource table and compiled XML."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

STRING_POOL, TABLE, XML, PACKAGE, TYPE, TYPE_SPEC = 0x1, 0x2, 0x3, 0x200, 0x201, 0x202
START_NAMESPACE, END_NAMESPACE, START_ELEMENT, END_ELEMENT, RESOURCE_MAP = 0x100, 0x101, 0x102, 0x103, 0x180
REFERENCE, STRING, INTEGER, BOOLEAN = 0x01, 0x03, 0x10, 0x12
NONE, UTF8, VARIES_BY_LOCALE = 0xFFFFFFFF, 0x100, 0x4
STRING_TYPE_ID = 1
NAMESPACE = "http://schemas.android.com/apk/res/android"
# The attributes in that namespace, in the order of their ids.
ATTRIBUTE_IDS = {
    "label": 0x01010001,
    "name": 0x01010003,
    "hasCode": 0x0101000C,
    "exported": 0x01010010,
    "scheme": 0x01010027,
    "minSdkVersion": 0x0101020C,
    "versionCode": 0x0101021B,
    "versionName": 0x0101021C,
    "targetSdkVersion": 0x01010270,
}


class Reference(NamedTuple):
    """To one of a package's strings."""

    package_id: int
    entry: int


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str | int | Reference]
    children: "Sequence[Element]" = ()

    def words(self) -> Iterator[str]:
        yield from (self.tag, *self.attributes)
        yield from (value for value in self.attributes.values() if isinstance(value, str))
        for child in self.children:
            yield from child.words()


def resource_table(package: str, package_id: int, names: list[str], texts: dict[str, list[str]]) -> bytes:
    """A resources.arsc. `texts` has a text for each name under each locale, such as "", "de" or "zh-CN"."""
    pool = _numbered(sorted({text for column in texts.values() for text in column}))
    types, keys = _pool(["string"], utf8=False), _pool(names, utf8=True)
    spec_header = struct.pack("<BBHI", STRING_TYPE_ID, 0, 0, len(names))
    body = types + keys + _chunk(TYPE_SPEC, spec_header, _integers([VARIES_BY_LOCALE] * len(names)))
    body += b"".join(_type(locale, [pool[text] for text in column]) for locale, column in texts.items())
    header = struct.pack("<I256s5I", package_id, package.encode("utf-16-le"), 288, 0, 288 + len(types), 0, 0)
    return _chunk(TABLE, _integers([1]), _pool([*pool], utf8=True) + _chunk(PACKAGE, header, body))


def compiled_xml(root: Element) -> bytes:
    pool = _numbered([*ATTRIBUTE_IDS, "android", NAMESPACE, *root.words()])
    namespace = _integers([pool["android"], pool[NAMESPACE]])
    head = _pool([*pool], utf8=False) + _chunk(RESOURCE_MAP, b"", _integers([*ATTRIBUTE_IDS.values()]))
    nodes = _node(START_NAMESPACE, namespace) + _element(root, pool) + _node(END_NAMESPACE, namespace)
    return _chunk(XML, b"", head + nodes)


def _chunk(kind: int, header: bytes, body: bytes) -> bytes:
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body


def _integers(values: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def _numbered(strings: list[str]) -> dict[str, int]:
    return {string: index for index, string in enumerate(dict.fromkeys(strings))}


def _value(kind: int, data: int) -> bytes:
    return struct.pack("<HBBI", 8, 0, kind, data)


def _pool(strings: list[str], utf8: bool) -> bytes:
    def length(count: int) -> bytes:
        return bytes([count]) if count < 0x80 else struct.pack(">H", 0x8000 | count)

    offsets, data = [], b""
    for string in strings:
        offsets.append(len(data))
        wide, narrow = string.encode("utf-16-le"), string.encode()
        if utf8:
            data += length(len(wide) // 2) + length(len(narrow)) + narrow + b"\0"
        else:
            data += struct.pack("<H", len(wide) // 2) + wide + b"\0\0"
    header = _integers([len(strings), 0, UTF8 * utf8, 28 + 4 * len(strings), 0])
    return _chunk(STRING_POOL, header, _integers(offsets) + data + bytes(-len(data) % 4))


def _type(locale: str, strings: list[int]) -> bytes:
    language, _, region = locale.encode().partition(b"-")
    configuration = struct.pack("<I4x2s2s52x", 64, language, region)
    entries = [struct.pack("<HHI", 8, 0, key) + _value(STRING, string) for key, string in enumerate(strings)]
    header = struct.pack("<BBHII", STRING_TYPE_ID, 0, 0, len(entries), 84 + 4 * len(entries)) + configuration
    return _chunk(TYPE, header, _integers(range(0, 16 * len(entries), 16)) + b"".join(entries))


def _node(kind: int, body: bytes) -> bytes:
    return _chunk(kind, _integers([1, NONE]), body)  # its line, and no comment


def _element(element: Element, pool: dict[str, int]) -> bytes:
    tag, names = _integers([NONE, pool[element.tag]]), sorted(element.attributes, key=pool.__getitem__)
    start = tag + struct.pack("<6H", 20, 20, len(names), 0, 0, 0)
    start += b"".join(_attribute(name, element.attributes[name], pool) for name in names)
    inside = b"".join(_element(child, pool) for child in element.children)
    return _node(START_ELEMENT, start) + inside + _node(END_ELEMENT, tag)


def _attribute(name: str, value: str | int | Reference, pool: dict[str, int]) -> bytes:
    match value:
        case str():
            raw, typed = pool[value], _value(STRING, pool[value])
        case bool():
            raw, typed = NONE, _value(BOOLEAN, NONE * value)
        case int():
            raw, typed = NONE, _value(INTEGER, value)
        case Reference(package_id, entry):
            raw, typed = NONE, _value(REFERENCE, package_id << 24 | STRING_TYPE_ID << 16 | entry)
    return _integers([pool[NAMESPACE] if name in ATTRIBUTE_IDS else NONE, pool[name], raw]) + typed
