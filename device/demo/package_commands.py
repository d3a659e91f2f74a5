"""The shell commands that tell of installed packages and read their files."""

import hashlib
import io
import re
import zipfile

from .package import INSTALLED_AT, PACKAGES, SDK, VERSION_CODE, VERSION_NAME, Package, package_file


class CommandFailed(Exception):
    """Its message is what the command prints before it exits with 1."""


def answer(words: list[str]) -> str | bytes | None:
    match words:
        case ["pm", "list", "packages", *options] | ["cmd", "package", "list", "packages", *options]:
            return "\n".join(_listed(package, options) for package in PACKAGES.values() if _wanted(package, options))
        case ["pm", "path", *_, name] | ["cmd", "package", "path", *_, name]:
            if name not in PACKAGES:
                raise CommandFailed("")
            return "\n".join(f"package:{path}" for path in PACKAGES[name].files)
        case ["dumpsys", "package", name]:
            return _described(PACKAGES[name]) if name in PACKAGES else f"Unable to find package: {name}"
        case ["unzip", "-p", path, *members]:
            with zipfile.ZipFile(io.BytesIO(_read(path, f"unzip: couldn't open {path}: I/O error"))) as apk:
                return b"".join(apk.read(name) for name in apk.namelist() if name in members or not members)
        case ["toybox", "md5sum", path]:
            file = _read(path, f"md5sum: {path}: No such file")
            return f"{hashlib.md5(file, usedforsecurity=False).hexdigest()}  {path}"
        case ["stat", "-c", layout, *paths]:
            return "\n".join(_stat(layout, path) for path in paths)
    return None


def _read(path: str, failure: str) -> bytes:
    if (file := package_file(path)) is None:
        raise CommandFailed(failure)
    return file


def _wanted(package: Package, options: list[str]) -> bool:
    named = all(word in package.name for word in options if not (word.startswith("-") or word.isdecimal()))
    return named and ("-3" if package.system_path else "-s") not in options


def _listed(package: Package, options: list[str]) -> str:
    path = f"{package.path}=" if "-f" in options else ""
    version = f" versionCode:{VERSION_CODE}" if "--show-versioncode" in options else ""
    return f"package:{path}{package.name}{version}"


def _described(package: Package) -> str:
    facts = [
        f"codePath={package.folder}",
        f"versionCode={VERSION_CODE} minSdk={SDK} targetSdk={SDK}",
        f"versionName={VERSION_NAME}",
        f"splits=[{', '.join(['base', *package.splits])}]",
        *(f"{name}={INSTALLED_AT:%Y-%m-%d %H:%M:%S}" for name in ("timeStamp", "lastUpdateTime", "firstInstallTime")),
    ]
    return "\n    ".join([f"Packages:\n  Package [{package.name}] (5d1c3e):", *facts])


def _stat(layout: str, path: str) -> str:
    size = len(_read(path, f"stat: '{path}': No such file or directory"))
    fields = {"n": path, "s": size, "Y": int(INSTALLED_AT.timestamp()), "%": "%"}
    return re.sub("%(.)", lambda field: str(fields.get(field[1], "?")), layout)
