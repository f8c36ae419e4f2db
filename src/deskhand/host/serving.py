"""The host itself: one engine, shared by every connection."""

import asyncio
import contextlib
import gc
import os
from functools import partial
from pathlib import Path

from deskhand import runtime
from deskhand.drivers.capabilities import Capability
from deskhand.engine import Engine
from deskhand.errors import BadArgument
from deskhand.host import wire
from deskhand.host.connection import ClientConnection
from deskhand.host.endpoint import Endpoint
from deskhand.host.id_allocator import IdAllocator
from deskhand.host.paths import IDS
from deskhand.settings import Request
from deskhand.signals import on_stop
from deskhand.toolsets.opening import ClientPictures, open_toolbox
from deskhand.toolsets.toolbox import Toolbox

_WATCH_SECONDS = 0.25
_MOST_FOLDERS = 16


class Host:
    """Serves the desktop's clients, each with a toolbox of its own over one engine."""

    def __init__(self, mutex: int, generation: str) -> None:
        self._generation = generation
        # Now, because an upgrade changes what is installed and not what is running.
        self._version = wire.installed_version()
        self._ids = IdAllocator(dict(os.environ))
        self._engine = Engine(self._ids.desktop, numbers=self._ids)
        self._endpoint = Endpoint(
            partial(runtime.desktop_folder, self._ids.desktop), mutex, generation, self._accept
        )
        self._connections: dict[ClientConnection, asyncio.Task[None]] = {}
        self._pictures: dict[str, ClientPictures] = {}
        self._stop = asyncio.Event()

    async def run(self) -> None:
        await self._engine.connect()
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
        while self._engine.is_connected and await self._endpoint.keep_open():
            self._restore_removed_files(self._endpoint.paths.folder)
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
        captures = self._engine.is_connected and self._engine.supports(Capability.CAPTURE)
        return status | {"captures": captures}

    def _open_toolbox(self, request: Request, resumes: bool) -> Toolbox:
        pictures = self._pictures_of(request.folder) if resumes else None
        try:
            # Errors name a config file from the working folder. Nothing else runs meanwhile.
            with contextlib.chdir(request.folder):
                return open_toolbox(request, self._engine, pictures)
        except OSError as error:
            raise BadArgument(f"The host cannot use {error.filename}: {error.strerror}.") from None

    def _pictures_of(self, folder: str) -> ClientPictures:
        """The pictures shown in a working folder, which is all that an agent's commands share."""
        pictures = self._pictures[folder] = self._pictures.pop(folder, ClientPictures())
        if len(self._pictures) > _MOST_FOLDERS:
            del self._pictures[next(iter(self._pictures))]
        return pictures


def serve(mutex: int, generation: str) -> None:
    async def run() -> None:
        await Host(mutex, generation).run()

    asyncio.run(run())
