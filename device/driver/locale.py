"""A phone's language and region."""

from collections.abc import Callable

PROPERTIES = ("persist.sys.locale", "ro.product.locale")  # the owner's choice, and the factory's


def read_locale(shell: Callable[[str, str], str]) -> str:
    """`shell` runs a command on the phone, and gives its output."""
    return next(filter(None, (shell("getprop", name).strip() for name in PROPERTIES)), "")
