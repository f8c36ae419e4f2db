"""Use real desktop apps through their accessibility trees."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deskhand.api import App, Desktop, Element, StepFailed
    from deskhand.errors import DeskhandError
    from deskhand.steps.records import StepRecord

__all__ = ["App", "DeskhandError", "Desktop", "Element", "StepFailed", "StepRecord"]


def __getattr__(name: str) -> Any:
    """The helper processes and the pytest plugin import this package, and need none of the API."""
    if name not in __all__:
        raise AttributeError(f"module 'deskhand' has no attribute '{name}'")
    return getattr(importlib.import_module("deskhand.api"), name)
