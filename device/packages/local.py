"""A package file on this computer."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import UserError
from .cache import version_of
from .index import Index, Unreadable
from .strings import AppStrings
from .unpacked import MANIFEST, TABLE, Unpacked


def read_package(path: Path) -> AppStrings:
    """Without the system's strings. A package that has no manifest is named after its file."""
    if not path.is_file():
        raise UserError(f"{path} is not a file. Give the path of an app's .apk file.")
    try:
        with TemporaryDirectory() as folder:
            unpacked = Unpacked(Path(folder))
            unpacked.add_archive(path, (TABLE, MANIFEST))
            index = Index(unpacked.build(), in_memory=True)
    except Unreadable:
        raise UserError(
            f"No strings can be read from {path}. Give an app's whole .apk file, such as base.apk."
        ) from None
    return AppStrings(index.package or path.stem, version_of(path.stat().st_size, path.stat().st_mtime), index)
