"""A program that Deskhand launched: what it has written, and how it ended."""

import os
import signal
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from deskhand.errors import AppCrashed
from deskhand.headless.process_group import Started
from deskhand.headless.process_tree import is_on_processor, process_tree
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

LAST_BREATH_SECONDS = 0.5
"""How long an app is watched after the last thing that was done to it."""
DYING_SECONDS = 5.0
"""How long an app that has left the desktop is given to end."""
LEAVING_SECONDS = 2.0
"""How long an app that has closed its windows is given to end. It may mean to stay."""
_LONGEST_BUSY_SECONDS = 1.0
_TAIL_BYTES, _TAIL_LINES = 16_384, 12
_LONGEST_TAIL = 1500
_POLL_SECONDS = 0.02


class Output(NamedTuple):
    """The end of what a program has written, with its secrets masked."""

    name: str
    text: str
    ending: str
    """Such as "was killed by SIGSEGV". Empty while it runs."""


class Program:
    """One launch. `start` is given the file for the output, and `mask` hides the secrets in it."""

    def __init__(
        self, name: str, start: Callable[[int], Started], mask: Callable[[str], str]
    ) -> None:
        self.name = name
        self.is_reported = False
        """Whether the caller has been told that it died."""
        self._mask = mask
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - see close()
        try:
            self.process = start(self._output.fileno())
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._output.close()

    async def wait_for_end(self, seconds: float) -> None:
        """Wait until it has ended, or for so long. One that is busy may be dumping its core."""

        def has_ended() -> bool:
            return self.process.wait(0) is not None

        def is_at_rest() -> bool:
            return has_ended() or not any(map(is_on_processor, process_tree(self.process.pid)))

        await poll_until(has_ended, seconds, _POLL_SECONDS)
        await poll_until(is_at_rest, _LONGEST_BUSY_SECONDS, _POLL_SECONDS)

    def check(self, when: str = "") -> None:
        """Raise if it has died by a signal, or ended with another status than 0."""
        if code := self.process.wait(0):
            self.is_reported = True
            raise AppCrashed(f"{quoted(self.name)} {_ending(code)}{when}.{self.last_words()}")

    def output(self) -> Output:
        start = max(self._output.seek(0, os.SEEK_END) - _TAIL_BYTES, 0)
        self._output.seek(start)
        text = self._mask(self._output.read(_TAIL_BYTES).decode(errors="replace"))
        # A first line that is cut could begin with the end of a secret.
        text = text.partition("\n")[2] if start else text
        code = self.process.wait(0)
        return Output(self.name, text, "" if code is None else _ending(code))

    def last_words(self) -> str:
        """The end of its output as a sentence, after a space. Empty if it wrote nothing."""
        lines = self.output().text.splitlines()
        tail = "\n".join([line for line in lines if line.strip()][-_TAIL_LINES:])[-_LONGEST_TAIL:]
        return f" Its output ends: {quoted(tail, _LONGEST_TAIL)}" if tail else ""


def _ending(code: int) -> str:
    if code >= 0:
        return f"exited with status {code}"
    known = {number.value: number.name for number in signal.Signals}
    return f"was killed by {known.get(-code, f'signal {-code}')}"
