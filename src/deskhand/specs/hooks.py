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
from deskhand.signals import APART

if sys.platform == "win32":
    from deskhand.win32.jobs import CREATE_SUSPENDED, Job
    from deskhand.win32.pipes import Listener

HOOK_SECONDS = 300
_LARGEST_REPLY = 16 << 20
_HOSTS = Path(__file__).parent / "hook_hosts"


class HookFailed(DeskhandError):
    """The error for a hook that raised or ran too long, or whose process ended."""


class Hooks:
    """The child process that runs one hooks file for one attempt."""

    def __init__(
        self,
        file: Path,
        env: Mapping[str, str],
        mask: Callable[[str], str],
        cwd: Path | None = None,
    ) -> None:
        self._cwd = cwd
        self._file = file
        # As UTF-8, also in a locale whose own encoding lacks some of the characters.
        self._env = {n: os.fsdecode(v.encode(errors="surrogateescape")) for n, v in env.items()}
        self._mask = mask
        self._stack = contextlib.AsyncExitStack()

    async def setup(self, spec: Mapping[str, Any]) -> dict[str, Any]:
        """Start the process and return what `setup` gives. Call `close` even if this raises."""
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
        command = [sys.executable, "-PXutf8", str(_HOSTS / "host.py")]
        if self._file.suffix.lower() != ".py":
            if not (node := shutil.which("node", path=self._env.get("PATH"))):
                raise HookFailed(
                    f"{self._file.name} needs Node. Install it, or write the hooks in Python."
                )
            command = [node, str(_HOSTS / "host.mjs")]
        # What the hooks print is held until the end, when it is known what in it is secret.
        output = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - the stack's
        self._stack.callback(self._relay, output)
        # Set apart, it is not reached by Ctrl-C, and so it can still tear down.
        how = APART | {"env": self._env, "cwd": self._cwd, "stdout": output, "stderr": output}
        how["stdin"] = asyncio.subprocess.DEVNULL
        await self._connect([*command, str(self._file.absolute())], how)

    if sys.platform == "win32":

        async def _connect(self, command: list[str], how: dict[str, Any]) -> None:
            self._stack.callback((job := Job()).close)
            with contextlib.closing(Listener()) as listener:
                how["creationflags"] |= CREATE_SUSPENDED
                process = await asyncio.create_subprocess_exec(*command, listener.name, **how)
                job.adopt(process.pid)
                coming = asyncio.create_task(listener.accept(_LARGEST_REPLY))
                ending = asyncio.create_task(process.wait())
                try:
                    await asyncio.wait([coming, ending], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    ending.cancel()
                    has_failed = coming.cancel()
            if has_failed:
                raise HookFailed(f"The process for {self._file.name} ended as it started.")
            self._reader, self._writer = coming.result()
            self._stack.push_async_callback(self._end, process, job.close)

    else:

        async def _connect(self, command: list[str], how: dict[str, Any]) -> None:
            ours, theirs = socket.socketpair()
            with theirs:
                process = await asyncio.create_subprocess_exec(
                    *command, str(theirs.fileno()), pass_fds=[theirs.fileno()], **how
                )
            streams = await asyncio.open_connection(sock=ours, limit=_LARGEST_REPLY)
            self._reader, self._writer = streams
            self._stack.push_async_callback(
                self._end, process, lambda: os.killpg(process.pid, signal.SIGKILL)
            )

    async def _end(self, process: asyncio.subprocess.Process, kill_all: Callable[[], None]) -> None:
        self._writer.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 2)
        # macOS refuses to signal a group in which only the dead are left.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill_all()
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
