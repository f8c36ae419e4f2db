"""Loads a C library through ctypes, with the signatures of the functions that are used."""

import ctypes
from collections.abc import Mapping
from typing import Any

Signatures = Mapping[str, tuple[Any, ...]]
"""By a function's name without its prefix: the type of its result, then those of its arguments."""


def load(file: str, prefix: str, signatures: Signatures) -> ctypes.CDLL | None:
    """The library, or None if it is not installed."""
    try:
        library = ctypes.CDLL(file)
    except OSError:
        return None
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, prefix + name)
        function.restype, function.argtypes = result, arguments
    return library
