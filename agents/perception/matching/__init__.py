"""The one matcher: finds targets and tests checks on a parsed screen."""

from ....device.screen import Screen
from ...plans import Expectation, Target
from .expectations import checks_of, evaluate, names_a_page
from .guessing import guess
from .meaning import load_model
from .plausibility import estimate
from .pointing import inline_link, may_be, tap_point, target_for
from .specifics import is_ordinary
from .targets import Match, find
from .values import same_text, value_of

__all__ = [
    "Match", "checks_of", "estimate", "evaluate", "find", "guess", "inline_link", "may_be", "names_a_page",
    "same_text", "tap_point", "target_for", "value_of", "warm_up",
]  # fmt: skip


def warm_up() -> None:
    """Load what the first question would otherwise wait for. Raises UserError without the model, which is optional."""
    find(Target(say="the icon left of the search button"), Screen([], 0, 0, ""))
    evaluate(Expectation(say="It is there"), Screen([], 0, 0, ""))
    is_ordinary("dictionary")
    load_model()
