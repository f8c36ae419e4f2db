"""Just enough of COM to call a few methods by their place in an interface."""

import contextlib
import ctypes
import uuid
from collections.abc import Iterator
from ctypes import HRESULT, byref, c_long
from ctypes.wintypes import DWORD, LPVOID, ULONG
from typing import Any, Self

from deskhand.win32.api import function

_MULTITHREADED, _IN_PROCESS = 0, 1
_QUERY_INTERFACE, _RELEASE = 0, 2

_initialise = function("ole32.CoInitializeEx", c_long, LPVOID, DWORD)
_uninitialise = function("ole32.CoUninitialize", None)
_create = function("ole32.CoCreateInstance", HRESULT, LPVOID, LPVOID, DWORD, LPVOID, LPVOID)


@contextlib.contextmanager
def apartment() -> Iterator[None]:
    """Lets this thread use COM. One that is in an apartment of the other kind stays in it."""
    has_entered = _initialise(None, _MULTITHREADED) >= 0
    try:
        yield
    finally:
        if has_entered:
            _uninitialise()


class Interface:
    """Released at the end of its `with` block. A method that fails raises `OSError`."""

    def __init__(self, pointer: LPVOID) -> None:
        self.pointer = pointer

    def __bool__(self) -> bool:
        return bool(self.pointer)

    @classmethod
    def create(cls, coclass: str, interface: str) -> Self:
        _create(guid(coclass), None, _IN_PROCESS, guid(interface), byref(made := LPVOID()))
        return cls(made)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self:
            ctypes.WINFUNCTYPE(ULONG)(_RELEASE, "Release")(self.pointer)

    def call(self, place: int, *arguments: Any) -> None:
        """Each argument is a ctypes object, so that it tells its own type."""
        if not self:
            raise OSError("COM gave no object")
        ctypes.WINFUNCTYPE(HRESULT, *map(type, arguments))(place, "")(self.pointer, *arguments)

    def get(self, place: int, *arguments: Any) -> "Interface":
        """Call a method whose last argument receives an interface."""
        self.call(place, *arguments, ctypes.pointer(given := LPVOID()))
        return Interface(given)

    def query(self, interface: str) -> "Interface":
        return self.get(_QUERY_INTERFACE, ctypes.c_char_p(guid(interface)))


def guid(text: str) -> bytes:
    return uuid.UUID(text).bytes_le
