"""A simulated phone behind an adb server on loopback, driven by the same code as a real one."""

from .faults import Disturbances, Faults
from .phone import DemoPhone
from .server import DemoAdbServer

__all__ = ["DemoAdbServer", "DemoPhone", "Disturbances", "Faults"]
