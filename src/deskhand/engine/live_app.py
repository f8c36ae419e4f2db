"""An app that a person is using, read for the recorder."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from deskhand.drivers.base import Quirks, Screen, TextState, Window
from deskhand.engine.observer import Observer
from deskhand.sight.regions import is_bare
from deskhand.tree.nodes import Node


class LiveApp:
    """Reads trees with no ids. Capturing redraws a window, so only those with no tree are seen."""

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
        root, sight = await self._observer.access.read(windows), self._observer.sight
        if not (sight.is_on and any(map(is_bare, root.children))):
            return root
        pictures = {window: await self._screen.capture(window) for window in windows}
        return await sight.added_to(root, pictures)

    async def text_state(self, field: Node) -> TextState:
        return await self._observer.controls.text_state(field)
