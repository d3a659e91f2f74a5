"""Which actions need a person's consent, judged by what would really be touched. If that cannot be told, they do."""

from .check import risk_of
from .kinds import IN_A_DIALOG, has_effect, kind_of, may_be_the_same
from .meaning import deed_in, is_wording
from .taps import puts_something_at_stake

__all__ = [
    "IN_A_DIALOG",
    "deed_in",
    "has_effect",
    "is_wording",
    "kind_of",
    "may_be_the_same",
    "puts_something_at_stake",
    "risk_of",
]
