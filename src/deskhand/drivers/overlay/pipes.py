"""Pipes that never block. Those of Windows have no `select`, so there they are polled."""

import os
import select
import sys

if sys.platform == "win32":
    import _winapi
    import msvcrt

    from deskhand.waiting import poll_until_sync

_MOST_BYTES = 65536
_PIPE_NOWAIT = 1
_POLL_SECONDS = 0.004


def fail_when_full(pipe: int) -> None:
    """Make a write that does not fit raise `OSError`."""
    if sys.platform == "win32":
        _winapi.SetNamedPipeHandleState(msvcrt.get_osfhandle(pipe), _PIPE_NOWAIT, None, None)
    else:
        os.set_blocking(pipe, False)


def read(pipe: int, seconds: float | None = 0) -> bytes:
    """What comes within the time, which None does not limit. `EOFError` once the pipe has ended."""
    if seconds is not None and not _is_ready(pipe, seconds):
        return b""
    if not (data := os.read(pipe, _MOST_BYTES)):
        raise EOFError
    return data


if sys.platform == "win32":

    def _is_ready(pipe: int, seconds: float) -> bool:
        handle = msvcrt.get_osfhandle(pipe)
        try:
            waiting = poll_until_sync(
                lambda: _winapi.PeekNamedPipe(handle)[0], seconds, _POLL_SECONDS
            )
        except BrokenPipeError:
            raise EOFError from None
        return bool(waiting)

else:

    def _is_ready(pipe: int, seconds: float) -> bool:
        return bool(select.select([pipe], [], [], seconds)[0])
