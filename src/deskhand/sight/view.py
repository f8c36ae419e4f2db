"""One blind region over time: it is read again only when something else is drawn in it."""

from collections.abc import Awaitable, Callable, Iterator
from typing import NamedTuple

from PIL.Image import Image, frombytes

from deskhand.drivers.base import Subwindow
from deskhand.sight.changes import is_tinted
from deskhand.sight.identity import Identities
from deskhand.sight.reader import Reader
from deskhand.sight.request import Request, Subject
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_MOST_WRITTEN = 8


class _Reading(NamedTuple):
    request: Request
    group: Node


class View:
    """A blind region, with its last reading."""

    def __init__(self, reader: Reader, numbers: Iterator[int]) -> None:
        self._reader = reader
        self._identities = Identities(numbers)
        self._last: _Reading | None = None
        self._overlooked: Node | None = None
        self._written: dict[Rect, None] = {}

    def note_typing(self, key: str) -> None:
        nodes = self._last.group.children if self._last else ()
        self._written |= {node.bounds: None for node in nodes if node.key == key and node.bounds}

    async def group(
        self,
        subject: Subject,
        image: Image,
        told: tuple[Rect, ...],
        subwindows: Callable[[], Awaitable[tuple[Subwindow, ...]]],
    ) -> Node:
        """The nodes in the region's picture, with their keys. Boxes count from its corner."""
        if (last := self._last) and last.request.told == told:
            if is_tinted(frombytes("RGB", last.request.size, last.request.rgb), image):
                return last.group
        self._overlooked = None
        written = tuple(self._written)[-_MOST_WRITTEN:]
        request = Request(subject, image.size, image.tobytes(), told, written, await subwindows())
        read = await self._reader.read(request)
        areas = (node for node in read.children if node.role is Role.TEXT_AREA)
        typed_in = (area.bounds for area in areas if area.bounds and State.FOCUSED in area.states)
        self._written = dict.fromkeys((*written, *typed_in))
        self._last = _Reading(
            request, read._replace(children=self._identities.keyed(read.children))
        )
        return self._last.group

    async def overlooked(self) -> tuple[Node, ...]:
        """The texts that a second reading of the last picture finds besides."""
        assert self._last
        request = self._last.request._replace(is_second=True)
        self._overlooked = self._overlooked or await self._reader.read(request)
        return self._overlooked.children
