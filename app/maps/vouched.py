"""A run's view of the stored maps. A map may have come from a file, so its words are checked each time."""

from collections.abc import Callable
from functools import cache, partial

from ...agents.maps import AppMap, Maps
from ...agents.privacy.guard import STRINGS_PATIENCE
from ...device.packages import AppStrings
from ...device.phone import Phone

BLANK = "…"  # in a name, where its string takes an argument


class VouchedMaps:
    """Implements Maps."""

    def __init__(self, stored: Maps, phone: Phone) -> None:
        self._stored, self._phone = stored, phone
        self._is_packaged = cache(_is_packaged)

    def get(self, package: str) -> AppMap | None:
        """With only the names that the app's package on this phone has. Without the package there is no map."""
        app_map = self._stored.get(package)
        if not (app_map and (strings := self._phone.strings(package, STRINGS_PATIENCE))):
            return None
        is_packaged = partial(self._is_packaged, strings)
        for page in app_map.pages:
            page.title, page.tab = (name if is_packaged(name) else "" for name in (page.title, page.tab))
            page.controls = [one for one in page.controls if not one.name or is_packaged(one.name)]
        return app_map

    def update(self, package: str, change: Callable[[AppMap], None]) -> AppMap:
        return self._stored.update(package, change)

    def list(self) -> list[AppMap]:
        """Unchecked, since that would fetch every app's package: for choosing an app, never for sending."""
        return self._stored.list()


def _is_packaged(strings: AppStrings, name: str) -> bool:
    """Whether it is a string whose arguments are left blank, or strings around up to two figures."""

    def is_string(text: str) -> bool:
        found = strings.match(text)
        return bool(found) and all(text[start:end] in (BLANK, "0") for start, end in found.slots)

    parts = [*filter(None, map(str.strip, name.split(BLANK)))]
    is_joined = 0 < name.count(BLANK) < 3 and all(map(is_string, parts))
    return name.isprintable() and (is_string(name) or is_string(name.replace(BLANK, "0")) or is_joined)
