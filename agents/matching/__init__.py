"""The one matcher: finds targets and tests checks on a parsed screen."""

from ...device.screen import Screen
from ..plan import Expectation, Target
from .expectations import checks_of, evaluate
from .pointing import inline_link, may_be, tap_point, target_for
from .targets import Match, find
from .values import same_text, value_of

__all__ = [
    "Match", "checks_of", "evaluate", "find", "inline_link", "may_be", "same_text", "tap_point", "target_for",
    "value_of", "warm_up",
]  # fmt: skip


def warm_up() -> None:
    """Read the word tables and compile the grammar, which the first question would otherwise wait for."""
    find(Target(say="the icon left of the search button"), Screen([], 0, 0, ""))
    evaluate(Expectation(say="It is there"), Screen([], 0, 0, ""))
