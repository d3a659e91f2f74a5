"""A screen as data: its elements, its screenshot and the paths of gestures on it."""

from .elements import Box, Element, Point, Role, Screen

__all__ = ["Box", "Element", "Point", "Role", "Screen"]
