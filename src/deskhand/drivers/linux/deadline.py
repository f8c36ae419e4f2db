"""How long a display server or a helper process may take to answer, and the error after that."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from deskhand.errors import NoDesktop

_T = TypeVar("_T")
_seconds: float | None = 10.0


class NoAnswer(NoDesktop):
    """A part of the desktop is there but has missed the deadline. It may answer the next call."""


def no_answer(who: str) -> NoAnswer:
    return NoAnswer(
        f"{who} gave no answer in time. It may be busy or stopped; wait, then read the state "
        "before you repeat anything."
    )


def set_seconds(seconds: float | None) -> None:
    """Set the deadline for this whole process. With None it waits for as long as it takes."""
    global _seconds
    _seconds = seconds


async def answer(future: "asyncio.Future[_T]", who: str) -> _T:
    """The future's result, or `NoAnswer` at the deadline.

    An answer that came while this process was itself held up still counts, since the loop reads
    its sockets before it runs its timers.
    """

    def give_up() -> None:
        if not future.done():
            future.set_exception(no_answer(who))

    if _seconds is None:
        return await future
    timer = future.get_loop().call_later(_seconds, give_up)
    try:
        return await future
    finally:
        timer.cancel()


async def on_thread(work: Callable[[], _T], who: str, discard: Callable[[_T], object]) -> _T:
    """The result of a call that may block for good, and so gets a thread that can be left behind.

    A result that comes after the caller has gone is passed to `discard`.
    """
    loop, result = asyncio.get_running_loop(), Future[_T]()
    done = loop.create_future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)
        # The loop may have closed meanwhile.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(wake, done)

    threading.Thread(target=run, daemon=True).start()
    try:
        await answer(done, who)
    except BaseException:
        result.add_done_callback(lambda _: result.exception() or discard(result.result()))
        raise
    return result.result()


def wake(future: "asyncio.Future[None]") -> None:
    """Resolve a future, unless its deadline or a cancellation came first."""
    if not future.done():
        future.set_result(None)
