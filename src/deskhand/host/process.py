"""The host itself: one engine, shared by every connection. `lifecycle.start` runs it."""

import asyncio
import contextlib
import gc
import os
import signal
import sys

from deskhand import runtime
from deskhand.errors import BadArgument, DeskhandError
from deskhand.host import wire
from deskhand.host.numbering import engine_with_unique_ids
from deskhand.host.place import Place, announce, own_peer
from deskhand.host.visit import Visit
from deskhand.settings import Request
from deskhand.toolsets.opening import Memory, open_toolbox
from deskhand.toolsets.toolbox import Toolbox

_WATCH_SECONDS = 0.25
_MOST_MEMORIES = 16


class Host:
    def __init__(self, lock: int, generation: str) -> None:
        self._lock = lock
        self._generation = generation
        # Now, because an upgrade changes what is installed and not what is running.
        self._version = wire.installed_version()
        self._engine = engine_with_unique_ids(dict(os.environ))
        self._driver = self._engine.driver
        self._place = Place(self._engine.folder)
        self._visits: dict[Visit, asyncio.Task[None]] = {}
        self._memories: dict[str, Memory] = {}
        self._stop = asyncio.Event()

    async def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._stop.set)
        server = await asyncio.start_unix_server(self._admit, sock=self._place.listen())
        inode = self._place.socket_inode()
        announce(self._lock, "running", self._generation, os.getpid())
        # Otherwise the collector walks all that was imported, in the middle of a call.
        gc.freeze()
        try:
            await self._watch(inode)
        finally:
            self._stop.set()
            announce(self._lock, "stopping", self._generation, os.getpid())
            with contextlib.suppress(runtime.UnsafeFolder):
                self._place.remove_socket(inode)
            server.close()
            for visit in self._visits:
                visit.hang_up()
            await asyncio.gather(*self._visits.values(), return_exceptions=True)
            await self._engine.close()

    async def _watch(self, inode: tuple[int, int] | None) -> None:
        """Until it is stopped, its desktop goes, or no client could reach it any more."""
        seen = runtime.last_turn_end(self._place.folder)
        while self._driver.is_connected and self._place.socket_inode() == inode:
            if (latest := runtime.last_turn_end(self._place.folder)) != seen:
                seen = latest
                await self._engine.end_turn()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), _WATCH_SECONDS)
                return

    def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._stop.is_set() or own_peer(writer.get_extra_info("socket")) is None:
            writer.close()
            return
        visit = Visit(writer, self._status, self._open_toolbox)
        self._visits[visit] = asyncio.create_task(visit.serve(reader))
        self._visits[visit].add_done_callback(lambda _: self._visits.pop(visit))

    def _status(self) -> wire.Message:
        return {"generation": self._generation, "pid": os.getpid(), "version": self._version}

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


async def _main(lock: int, generation: str) -> None:
    os.set_inheritable(lock, False)
    await Host(lock, generation).run()


if __name__ == "__main__":
    try:
        asyncio.run(_main(int(sys.argv[1]), sys.argv[2]))
    except DeskhandError as error:
        sys.exit(str(error))
