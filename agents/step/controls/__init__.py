"""The `set` action: brings a slider, a wheel, a picker or a switch to a value, by moving it and reading it back."""

from .choosing import NO_CONTROL, is_set, locate_control, set_control

__all__ = ["NO_CONTROL", "is_set", "locate_control", "set_control"]
