"""A Linux desktop's clipboard, through a keeper process.

A clipboard's contents live in the program that was copied from, which drops them when another takes
over. So the keeper saves them in every format before it offers a text, and serves them afterwards
until something else is copied. It outlasts Deskhand, which never sees what it holds.

A keeper is run with `read`, and writes the text as JSON. Or it is run with `hold` and the reader's
window, is sent a text as a line of JSON, and puts the old contents back when its input ends.
"""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import AsyncIterator, Callable, Mapping

from deskhand.drivers.base import Window
from deskhand.errors import Refused
from deskhand.waiting import uncancellable

LARGEST_BYTES = 256 << 20
SAVING_SECONDS = 10.0
HIDE_FROM_HISTORY = {"x-kde-passwordManagerHint": b"secret"}
"""The format by which clipboard managers are told to keep no copy."""
_LONGEST_TEXT = 10_000_000
_ANSWER_SECONDS = SAVING_SECONDS + 5


class NotSaved(Exception):
    """The clipboard's contents could not be had. It says why."""


class KeptClipboard:
    """The part of a `Clipboard` that runs a keeper, given by its module's name."""

    def __init__(self, env: Mapping[str, str], keeper: str) -> None:
        self._env = env
        self._keeper = keeper

    async def text(self) -> str | None:
        async with self._running("read") as (_, said):
            answer = await _answer(said)
        text = answer.get("text")
        return text if isinstance(text, str) else None

    @contextlib.asynccontextmanager
    async def holding(self, text: str, reader: Window) -> AsyncIterator[Callable[[], bool]]:
        async with self._running("hold", str(reader.handle)) as (told, said):
            told.write(json.dumps(text).encode() + b"\n")
            await _answer(said)
            fetched = asyncio.create_task(said.readline())
            try:
                yield lambda: fetched.done() and bool(fetched.result())
            finally:
                fetched.cancel()
                await asyncio.wait([fetched])

    @contextlib.asynccontextmanager
    async def _running(
        self, *arguments: str
    ) -> AsyncIterator[tuple[asyncio.StreamWriter, asyncio.StreamReader]]:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", self._keeper, *arguments),
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            env=dict(self._env),
            cwd="/",
            start_new_session=True,
            limit=_LONGEST_TEXT * 6,
        )
        assert process.stdin
        assert process.stdout
        try:
            yield process.stdin, process.stdout
        finally:
            process.stdin.close()
            # It closes its output once the old contents are back.
            with contextlib.suppress(TimeoutError):
                await uncancellable(asyncio.wait_for(process.communicate(), _ANSWER_SECONDS))


async def _answer(said: asyncio.StreamReader) -> dict[str, object]:
    answer: dict[str, object] = {"error": "its keeper process gave no answer"}
    with contextlib.suppress(TimeoutError, ValueError):
        answer = json.loads(await asyncio.wait_for(said.readline(), _ANSWER_SECONDS))
    if "error" in answer:
        raise Refused(f"The clipboard was left as it is: {answer['error']}.")
    return answer


# The rest is for a keeper.


def detach() -> str:
    """Go on in a process that is nobody's child, and give the text to hold."""
    if os.fork():
        os._exit(0)
    return str(json.loads(sys.stdin.buffer.readline()))


def say(**answer: object) -> None:
    with contextlib.suppress(OSError):
        sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
        sys.stdout.buffer.flush()


def say_text(data: bytes | None) -> None:
    if data and len(data) > _LONGEST_TEXT:
        raise NotSaved(f"it holds over {_LONGEST_TEXT:,} bytes of text")
    say(text=None if data is None else data.decode(errors="replace"))


def hang_up() -> None:
    """Close the output, which says that the old contents are back."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def check_size(size: int) -> None:
    if size > LARGEST_BYTES:
        raise NotSaved(f"it holds over {LARGEST_BYTES >> 20} MiB, which is too much to put back")


def too_slow() -> NotSaved:
    return NotSaved(f"the app that it was copied from did not give it in {SAVING_SECONDS:g} s")
