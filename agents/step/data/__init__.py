"""The steps over data: `collect`, `compute`, `each` and `if`."""

from .computing import confirm_results, results_behind, results_of
from .latest import latest
from .repeating import goes_on, verdict_on
from .steps import ACTIONS, judge_rows, locator_for, perform, why_passed_over

__all__ = [
    "ACTIONS", "confirm_results", "goes_on", "judge_rows", "latest", "locator_for", "perform", "results_behind",
    "results_of", "verdict_on", "why_passed_over",
]  # fmt: skip
