"""Writes a trace: three layers of JSON Lines in one folder, linked by the id of a call.

Every line has `time` (ISO 8601), `run` (one process's id), `call` and `event`.

- calls.jsonl: `asked` {tool} as a call arrives, and `answered` {tool, arguments, text, isError,
  ms} as it ends, with `image` if it gave one. The arguments wait until then, when it is known which
  are secret. An attempt at a spec is a call of the tool `spec`: its arguments are {file, name,
  attempt}, its text the status.
- engine.jsonl: `step`, with the fields of a step's record; `screenshot` names a PNG in the folder.
- judge.jsonl: `request` {provider, request, reply or error}, for a hosted judge.
"""

import contextlib
import itertools
import json
import os
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from deskhand.errors import BadArgument, DeskhandError
from deskhand.files import OWNER_ONLY, open_private, write_atomically

LAYERS = ("calls", "engine", "judge")
_call: ContextVar[str] = ContextVar("call", default="")


class Trace:
    """Writes to a trace's folder. Processes may share one: each line is a single write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._run = secrets.token_hex(4)
        self._numbers = itertools.count(1)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for layer in LAYERS:
                self._append(layer, b"")
        except OSError as error:
            raise BadArgument(f"Cannot write a trace in {folder}: {error.strerror}.") from None

    @contextlib.contextmanager
    def call(self, tool: str) -> Iterator[None]:
        """Record a new call, and give its id to all that this task writes meanwhile."""
        token = _call.set(f"{self._run}-{next(self._numbers)}")
        try:
            self.write("calls", "asked", {"tool": tool})
            yield
        finally:
            _call.reset(token)

    def write(self, layer: str, event: str, fields: Mapping[str, Any]) -> None:
        """Append a line whose fields the caller has masked.

        A full disk costs the trace, and not the action.
        """
        head = {"time": datetime.now(UTC).isoformat(), "run": self._run, "call": _call.get()}
        with contextlib.suppress(OSError):
            self._append(layer, json.dumps({**head, "event": event, **fields}).encode() + b"\n")

    def answer(
        self,
        tool: str,
        arguments: Any,
        text: str,
        is_error: bool,
        began: float,
        image: bytes | None = None,
    ) -> None:
        ms = round((time.monotonic() - began) * 1000)
        fields = {"tool": tool, "arguments": arguments, "text": text, "isError": is_error, "ms": ms}
        name = self.save_picture(image)
        self.write("calls", "answered", fields | ({"image": name} if name else {}))

    def judge_traffic(self, exchange: Mapping[str, Any]) -> None:
        self.write("judge", "request", exchange)

    def save_picture(self, image: bytes | None) -> str | None:
        """Write a PNG or a JPEG, and give its name. None if there is none, or no room for it."""
        if not image:
            return None
        kind = "png" if image.startswith(b"\x89PNG") else "jpg"
        name = f"{self._run}-{next(self._numbers)}.{kind}"
        try:
            write_atomically(self.folder / name, image, OWNER_ONLY)
        except DeskhandError:
            return None
        return name

    def _append(self, layer: str, line: bytes) -> None:
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with open(open_private(self.folder / f"{layer}.jsonl", flags), "wb", 0) as file:
            if sys.platform != "win32":
                os.fchmod(file.fileno(), OWNER_ONLY)
            file.write(line)
