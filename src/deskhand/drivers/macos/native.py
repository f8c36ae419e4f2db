"""The C functions that pyobjc does not wrap, and the pool that its calls need.

Apple documents none of the first three. They are looked up when used, so that a macOS without
one loses only what it is for.
"""

import ctypes
import functools
import struct
from collections.abc import Callable
from ctypes import POINTER, c_double, c_int, c_uint32, c_uint64, c_void_p
from typing import Any, ParamSpec, TypeVar

import objc

_SYSTEM = "/usr/lib/libSystem.B.dylib"
_SERVICES = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_PROC_PIDTASKINFO = 4
# Of struct proc_taskinfo, only pti_numrunning.
_TASK_INFO = struct.Struct("=88xi4x")

_P = ParamSpec("_P")
_T = TypeVar("_T")


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", c_double), ("y", c_double))


def pooled(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Run a function in an autorelease pool: with no run loop, temporary objects pile up."""

    @functools.wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        with objc.autorelease_pool():
            return function(*args, **kwargs)

    return run


def window_number(element: Any) -> int | None:
    """The window server's number for an accessibility element's window."""
    ask = _function(_SERVICES, "_AXUIElementGetWindow", c_int, c_void_p, POINTER(c_uint32))
    number = c_uint32()
    return number.value if ask and not ask(objc.pyobjc_id(element), ctypes.byref(number)) else None


def set_window_location(event: Any, x: float, y: float) -> bool:
    """Give a posted pointer event its place in its window, or it lands in the corner."""
    if place := _function(_GRAPHICS, "CGEventSetWindowLocation", None, c_void_p, _CGPoint):
        place(objc.pyobjc_id(event), _CGPoint(x, y))
    return place is not None


def responsible_pid(pid: int) -> int | None:
    """The process whose permissions this one has."""
    ask = _function(_SYSTEM, "responsibility_get_pid_responsible_for_pid", c_int, c_int)
    return found if ask and (found := int(ask(pid))) > 0 else None


def has_running_thread(pid: int) -> bool:
    """Whether a thread of it is running. psutil says so of every living process on macOS."""
    ask = _function(_SYSTEM, "proc_pidinfo", c_int, c_int, c_int, c_uint64, c_void_p, c_int)
    info = ctypes.create_string_buffer(_TASK_INFO.size)
    is_filled = ask(pid, _PROC_PIDTASKINFO, 0, info, len(info)) == len(info)
    return bool(is_filled and _TASK_INFO.unpack(info.raw)[0])


@functools.cache
def _function(library: str, name: str, result: Any, *arguments: Any) -> Any:
    if function := getattr(ctypes.CDLL(library), name, None):
        function.restype, function.argtypes = result, arguments
    return function
