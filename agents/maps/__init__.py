"""What the device remembers of apps: their pages, their controls and the taps between them."""

from .mapper import Mapper
from .model import AppMap, Control, MapPage, Maps

__all__ = ["AppMap", "Control", "MapPage", "Mapper", "Maps"]
