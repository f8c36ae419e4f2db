"""Runs a hooks file in a child process of its own: `setup` first, and `teardown` at the end."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

from deskhand.errors import DeskhandError

HOOK_SECONDS = 300
_LARGEST_REPLY = 16 << 20
_HOSTS = Path(__file__).parent / "hook_hosts"


class HookFailed(DeskhandError):
    """A hook raised, ran too long, or its process ended."""


class Hooks:
    def __init__(
        self,
        file: Path,
        env: Mapping[str, str],
        mask: Callable[[str], str],
        cwd: Path | None = None,
    ) -> None:
        self._cwd = cwd
        self._file = file
        self._env = env
        self._mask = mask
        self._stack = contextlib.AsyncExitStack()

    async def setup(self, spec: Mapping[str, Any]) -> dict[str, Any]:
        """Call `close` afterwards, whatever comes of it."""
        await self._start()
        self._spec = spec
        data = await self._call("setup", {"spec": spec})
        if not isinstance(data, dict | None):
            raise HookFailed(f"setup in {self._file.name} must return a map, or nothing.")
        return data or {}

    async def teardown(self, data: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        await self._call("teardown", {"spec": self._spec, "data": data, "result": result})

    async def close(self) -> None:
        await self._stack.aclose()

    async def _start(self) -> None:
        command = [sys.executable, "-P", str(_HOSTS / "host.py")]
        if self._file.suffix.lower() != ".py":
            if not (node := shutil.which("node", path=self._env.get("PATH"))):
                raise HookFailed(
                    f"{self._file.name} needs Node. Install it, or write the hooks in Python."
                )
            command = [node, str(_HOSTS / "host.mjs")]
        ours, theirs = socket.socketpair()
        # What the hooks print is held until the end, when it is known what in it is secret.
        output = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - the stack's
        self._stack.callback(self._relay, output)
        with theirs:
            # In a session of its own, Ctrl-C does not reach it, and so it can still tear down.
            process = await asyncio.create_subprocess_exec(
                *(*command, str(self._file.absolute()), str(theirs.fileno())),
                env=self._env,
                cwd=self._cwd,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=_LARGEST_REPLY)
        self._stack.push_async_callback(self._end, process)

    async def _end(self, process: asyncio.subprocess.Process) -> None:
        self._writer.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 2)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()

    def _relay(self, output: IO[bytes]) -> None:
        output.seek(0)
        sys.stderr.write(self._mask(output.read().decode(errors="replace")))

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        where = f"{name} in {self._file.name}"
        try:
            self._writer.write(json.dumps({"hook": name, "arguments": arguments}).encode() + b"\n")
            reply = json.loads(await asyncio.wait_for(self._reader.readline(), HOOK_SECONDS))
        except TimeoutError:
            raise HookFailed(f"{where} did not finish in {HOOK_SECONDS} s.") from None
        except (ValueError, ConnectionError):
            raise HookFailed(f"{where} ended its process, or returned too much.") from None
        if "error" in reply:
            raise HookFailed(f"{where} failed: {reply['error']}")
        return reply.get("value")
