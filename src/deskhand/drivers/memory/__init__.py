"""A desktop in memory, for tests of all above the drivers. Its apps do what a test scripts."""

from deskhand.drivers.memory.app import MemoryApp
from deskhand.drivers.memory.driver import MemoryDriver
from deskhand.drivers.memory.widgets import Widget

__all__ = ["MemoryApp", "MemoryDriver", "Widget"]
