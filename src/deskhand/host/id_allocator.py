"""Ids that no other engine on the desktop has shown or will show.

A shell command cannot say where an id came from, so the number itself has to.
"""

import os
from collections.abc import Iterator, Mapping

from filelock import lock_descriptor, unlock_descriptor

from deskhand.engine.engine import Engine
from deskhand.engine.ids import Ids
from deskhand.host.paths import IDS, HostPaths

FIRST = 100_000
"""The numbers below are left to processes that never met a host, which count from 0."""
_BLOCK = 1000


class IdAllocator(Iterator[int]):
    """Each block is written off before it is used, so that a kill loses track of none."""

    def __init__(self, paths: HostPaths) -> None:
        self._paths = paths
        self._next = self._end = 0

    def __next__(self) -> int:
        if self._next == self._end:
            self._next = self._reserve()
            self._end = self._next + _BLOCK
        self._next += 1
        return self._next - 1

    def _reserve(self) -> int:
        with open(self._paths.open(IDS, os.O_RDWR | os.O_CREAT), "r+b", 0) as file:
            lock_descriptor(file.fileno(), poll_interval=0.001)
            first = max(int.from_bytes(file.read(8)), FIRST)
            file.seek(0)
            file.write((first + _BLOCK).to_bytes(8))
            unlock_descriptor(file.fileno())
        return first


def engine_with_unique_ids(desktop: Mapping[str, str]) -> Engine:
    engine = Engine(desktop)
    engine.ids = Ids(IdAllocator(HostPaths(engine.folder)))
    return engine
