"""The host itself: one engine, shared by every connection."""

import asyncio
import contextlib
import gc
import os
from pathlib import Path

from deskhand import runtime
from deskhand.drivers.capabilities import Capability
from deskhand.errors import BadArgument
from deskhand.host import wire
from deskhand.host.connection import ClientConnection
from deskhand.host.endpoint import Endpoint
from deskhand.host.id_allocator import IdAllocator, engine_with_unique_ids
from deskhand.host.paths import IDS
from deskhand.settings import Request
from deskhand.signals import on_stop
from deskhand.toolsets.opening import Memory, open_toolbox
from deskhand.toolsets.toolbox import Toolbox

_WATCH_SECONDS = 0.25
_MOST_MEMORIES = 16


class Host:
    def __init__(self, mutex: int, generation: str) -> None:
        self._generation = generation
        # Now, because an upgrade changes what is installed and not what is running.
        self._version = wire.installed_version()
        self._ids = IdAllocator(dict(os.environ))
        self._engine = engine_with_unique_ids(self._ids)
        self._endpoint = Endpoint(self._ids.desktop, mutex, generation, self._accept)
        self._connections: dict[ClientConnection, asyncio.Task[None]] = {}
        self._memories: dict[str, Memory] = {}
        self._stop = asyncio.Event()

    async def run(self) -> None:
        self._driver = await self._engine.connect()
        on_stop(self._stop.set)
        # Otherwise the collector walks all that was imported, in the middle of a call.
        gc.freeze()
        try:
            await self._watch()
        finally:
            self._stop.set()
            self._endpoint.close()
            for connection in self._connections:
                connection.disconnect()
            await asyncio.gather(*self._connections.values(), return_exceptions=True)
            await self._engine.close()

    async def _watch(self) -> None:
        """Serve until the host is stopped, its desktop ends, or another host takes its place."""
        seen = runtime.last_turn_end(self._endpoint.paths.folder)
        while self._driver.is_connected and await self._endpoint.keep_open():
            folder = self._endpoint.paths.folder
            self._restore_removed_files(folder)
            if (latest := runtime.last_turn_end(folder)) > seen:
                seen = latest
                await self._engine.end_turn()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), _WATCH_SECONDS)
                return

    def _restore_removed_files(self, folder: Path) -> None:
        """Write down again what only a running process still knows: the ids' mark, and a pause."""
        with contextlib.suppress(runtime.FolderReplaced):
            if runtime.is_paused(folder):
                runtime.desktop_folder(self._ids.desktop)
            if not (folder / IDS).exists():
                self._ids.record_again()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._stop.is_set():
            writer.close()
            return
        connection = ClientConnection(writer, self._status, self._open_toolbox)
        self._connections[connection] = asyncio.create_task(connection.serve(reader))
        self._connections[connection].add_done_callback(lambda _: self._connections.pop(connection))

    def _status(self) -> wire.Message:
        status = {"generation": self._generation, "pid": os.getpid(), "version": self._version}
        return status | {"captures": Capability.CAPTURE not in self._driver.unsupported}

    def _open_toolbox(self, request: Request, resumes: bool) -> Toolbox:
        memory = self._memory(request.folder) if resumes else None
        try:
            # Errors name a config file from the working folder. Nothing else runs meanwhile.
            with contextlib.chdir(request.folder):
                return open_toolbox(request, self._engine, memory)
        except OSError as error:
            raise BadArgument(f"The host cannot use {error.filename}: {error.strerror}.") from None

    def _memory(self, folder: str) -> Memory:
        """Agents give each command a new shell, so their working folder is what they keep."""
        memory = self._memories[folder] = self._memories.pop(folder, Memory())
        if len(self._memories) > _MOST_MEMORIES:
            del self._memories[next(iter(self._memories))]
        return memory


def serve(mutex: int, generation: str) -> None:
    async def run() -> None:
        await Host(mutex, generation).run()

    asyncio.run(run())
