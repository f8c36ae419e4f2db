"""An app that a person is using, read for the recorder."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from deskhand.drivers.base import Quirks, Screen, TextState, Window
from deskhand.engine.observer import Observer
from deskhand.tree.nodes import Node


class LiveApp:
    """Reads bare trees, with no ids and no pixels: capturing would redraw the person's windows."""

    def __init__(self, observer: Observer, screen: Screen) -> None:
        self._observer = observer
        self._screen = screen

    @property
    def quirks(self) -> Quirks:
        return self._observer.access.quirks

    @property
    def significant_events(self) -> int:
        return self._observer.access.significant_events

    def is_working(self) -> bool:
        """Whether the app is using the processor at this instant."""
        return self._observer.access.is_working()

    async def catch_up(self) -> None:
        """Return once the app has answered, and so its events up to now have arrived."""
        await self._observer.access.catch_up()

    async def windows(self) -> tuple[Window, ...]:
        return tuple(await self._screen.windows(self._observer.app.pid))

    @contextlib.asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        """Keep other readers of the app out. `read` and `text_state` are called within this."""
        async with self._observer.mutex:
            yield

    async def read(self, windows: Sequence[Window]) -> Node:
        return await self._observer.access.read(windows)

    async def text_state(self, field: Node) -> TextState:
        return await self._observer.controls.text_state(field)
