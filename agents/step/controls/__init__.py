"""The `set` action: brings a slider, a wheel, a picker or a switch to a value, by moving it and reading it back."""

from .choosing import is_set, locate_control, set_control
from .notation import Notation

__all__ = ["Notation", "is_set", "locate_control", "set_control"]
