"""Package files as aapt2 writes them, and a phone on loopback that has them installed."""

import hashlib
import io
import shlex
import struct
import threading
import zipfile

from ecoagent.device.demo import server, shell

TYPES = ["drawable", "string", "plurals", "array"]
STRING, REFERENCE = 3, 1


def chunk(kind, header, body=b""):
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body


def pool(texts, utf8=True):
    def length(count):
        return bytes([count]) if count < 128 else struct.pack(">H", 0x8000 | count)

    offsets, body = [], bytearray()
    for text in texts:
        offsets.append(len(body))
        wide, narrow = text.encode("utf-16-le"), text.encode()
        units = len(wide) // 2
        body += (
            length(units) + length(len(narrow)) + narrow + b"\0" if utf8 else struct.pack("<H", units) + wide + b"\0\0"
        )
    header = struct.pack("<5I", len(offsets), 0, 0x100 * utf8, 28 + 4 * len(offsets), 0)
    return chunk(1, header, struct.pack(f"<{len(offsets)}I", *offsets) + body + bytes(-len(body) % 4))


def table(locales, utf8=True, offsets="dense", compact=False):
    """`locales` is {"de-AT": {"string/save": value}}; a value is a text, a list of texts or "@string/other".

    A resource's index is its place among the names, so the first "string/…" of the first locale is `string_id(0)`.
    """
    names = {name: n for n, name in enumerate(dict.fromkeys(name for values in locales.values() for name in values))}
    texts = {}

    def value(text):
        if text.startswith("@"):
            return REFERENCE, string_id(names[text[1:]])
        return STRING, texts.setdefault(text, len(texts))

    def entry(key, content):
        if isinstance(content, list):
            items = (struct.pack("<IHxBI", 0x01000004 + n, 8, *value(text)) for n, text in enumerate(content))
            return struct.pack("<HHIII", 16, 1, key, 0, len(content)) + b"".join(items)
        kind, data = value(content)
        return (
            struct.pack("<HHI", key, kind << 8 | 8, data)
            if compact
            else struct.pack("<HHIHxBI", 8, 0, key, 8, kind, data)
        )

    chunks = []
    for number, kind in enumerate(TYPES, 1):
        chunks.append(chunk(0x202, struct.pack("<BxxxI", number, len(names)), bytes(4 * len(names))))
        for locale, values in locales.items():
            places, body = {}, bytearray()
            for name in sorted((name for name in values if name.startswith(kind)), key=names.get):
                places[names[name]] = len(body)
                body += entry(names[name], values[name])
            if places:
                chunks.append(type_chunk(number, locale, places, body, offsets))
    types, keys = pool(TYPES, utf8=False), pool([name.partition("/")[2] for name in names])
    header = struct.pack("<I256s5I", 0x7F, "app".encode("utf-16-le"), 288, 0, 288 + len(types), 0, 0)
    return chunk(2, struct.pack("<I", 1), pool(texts, utf8) + chunk(0x200, header, types + keys + b"".join(chunks)))


def type_chunk(number, locale, places, body, offsets):
    count = len(places) if offsets == "sparse" else max(places) + 1
    if offsets == "sparse":
        flags, index = 1, b"".join(struct.pack("<HH", n, at // 4) for n, at in places.items())
    elif offsets == "short":
        flags, index = (
            2,
            struct.pack(f"<{count}h", *(places.get(n, -4) // 4 for n in range(count))) + bytes(count % 2 * 2),
        )
    else:
        flags, index = 0, struct.pack(f"<{count}i", *(places.get(n, -1) for n in range(count)))
    language, _, region = locale.partition("-")
    config = struct.pack("<I4x2s2s52x", 64, language.encode(), region.encode())
    return chunk(0x201, struct.pack("<BBxxII", number, flags, count, 84 + len(index)) + config, index + body)


def string_id(index):
    return 0x7F020000 | index


def manifest(package, label, activities=None):
    """A label is a text or a resource's id. `activities` is {name: label or None}, all of them on the launcher."""
    texts = {"label": 0, "name": 1}

    def index(text):
        return texts.setdefault(text, len(texts))

    def element(tag, *children, **attributes):
        given = [
            struct.pack("<iIi", -1, index(name), index(value) if isinstance(value, str) else -1)
            + struct.pack("<HxBI", 8, *((STRING, index(value)) if isinstance(value, str) else (REFERENCE, value)))
            for name, value in attributes.items()
            if value is not None
        ]
        line, name = struct.pack("<Ii", 1, -1), struct.pack("<iI", -1, index(tag))
        start = chunk(0x102, line, name + struct.pack("<6H", 20, 20, len(given), 0, 0, 0) + b"".join(given))
        return start + b"".join(children) + chunk(0x103, line, name)

    launcher = element("intent-filter", element("category", name="android.intent.category.LAUNCHER"))
    listed = [
        element("activity", launcher, name=name, label=own) for name, own in (activities or {".Main": None}).items()
    ]
    body = element("manifest", element("application", *listed, label=label), package=package)
    return chunk(3, b"", pool(texts, utf8=False) + chunk(0x180, b"", struct.pack("<II", 0x01010001, 0x01010003)) + body)


def apk(resources=None, manifest=None, padding=0):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in {"resources.arsc": resources, "AndroidManifest.xml": manifest}.items():
            if content is not None:
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("classes.dex"), bytes(padding))
    return out.getvalue()


class Installed:
    """Makes the demo phone serve these files in place of its own. `sent` lists each (path, member) that it sent."""

    def __init__(self, monkeypatch, wire):
        self.files, self.sent, self.has_unzip, self.modified = {}, [], True, 1_700_000_000
        self.gate = threading.Event()  # while it is clear, unzip prints nothing
        self.gate.set()
        self.asked = wire.shell("pm path ", self._paths)
        wire.shell("toybox md5sum /data/app", lambda command: hashlib.md5(self.files[command.split()[-1]]).hexdigest())
        usual = server._Connection._device

        def device(connection, phone, service):
            if service == "sync:" and phone.server_running:
                connection.wfile.write(b"OKAY")
                return self._sync(connection)
            if service.startswith("exec:unzip"):
                return connection.wfile.write(b"OKAY" + self._unzip(*shlex.split(service)[2:]))
            return usual(connection, phone, service)

        monkeypatch.setattr(server._Connection, "_device", device)

    def add(self, package, content, name="base.apk"):
        self.files[f"/data/app/{package}/{name}"] = content

    def _paths(self, command):
        package = shlex.split(command.removesuffix(shell.EXIT_MARKER))[-1]
        return "".join(f"package:{path}\n" for path in self.files if path.split("/")[3] == package)

    def _unzip(self, path, member):
        self.gate.wait()
        if not self.has_unzip:
            return b"/system/bin/sh: unzip: not found\n"
        self.sent.append((path.rpartition("/")[2], member))
        with zipfile.ZipFile(io.BytesIO(self.files[path])) as archive:
            return archive.read(member) if member in archive.namelist() else b""

    def _sync(self, connection):
        verb, size = connection._sync_header()
        path = connection._read(size).decode()
        content = self.files[path]
        if verb == b"STAT":
            return connection.wfile.write(struct.pack("<4s3I", verb, 0o100644, len(content), self.modified))
        self.sent.append((path.rpartition("/")[2], "whole"))
        return connection.wfile.write(struct.pack("<4sI", b"DATA", len(content)) + content + b"DONE\0\0\0\0")
