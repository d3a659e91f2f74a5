"""Recognises a lock screen from its tree alone."""

import re

from .elements import Screen

MAY_BE_LOCK_SCREEN = re.compile(r"systemui|keyguard|lockscreen|\.aod|^android$|^$")  # by the package in front
SIGNS = re.compile(r"keyguard|lock_icon|lock_?screen|\bunlock|解锁", re.IGNORECASE)


def is_lock_screen(screen: Screen) -> bool:
    signs = (SIGNS.search(f"{element.resource_id} {element.label}") for element in screen.elements)
    return bool(MAY_BE_LOCK_SCREEN.search(screen.package)) and any(signs)
