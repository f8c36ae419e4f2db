"""Reads an app, and reuses the last reading while no event has come and no pixel has changed."""

import asyncio
import time

from deskhand.drivers.base import App, AppAccess, Picture, Screen, Window
from deskhand.engine.effects import Background
from deskhand.engine.ids import Ids
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.nodes import State, Tree
from deskhand.tree.redact import Secrets

# The width of a caret, with the hook that some draw on it, on a screen of twice the density.
_WIDEST_CARET = 4


class Observer:
    """One app's readings. Hold `lock` around any use, so that they follow one another."""

    def __init__(
        self, app: App, access: AppAccess, screen: Screen, ids: Ids, secrets: Secrets
    ) -> None:
        self.app = app
        self.access = access
        self.lock = asyncio.Lock()
        self.background = Background()
        self.latest: Snapshot | None = None
        self.odd_windows: set[str] = set()
        """Those that stayed unknown to the app or to the desktop, and are not waited for again."""
        self._screen = screen
        self._ids = ids
        self._secrets = secrets
        self._basis = (-1, -1)
        self._read_at = self._still_since = 0.0

    async def look(self, *, afresh: bool = False) -> Snapshot:
        await self.access.catch_up()
        basis = (self.access.events, len(self._secrets))
        windows = tuple(self._screen.windows(self.app.pid))
        pictures = {window.handle: await self._screen.capture(window) for window in windows}
        now, latest = time.monotonic(), self.latest
        if not (latest and _looks_the_same(latest, windows, pictures)):
            self._still_since = now
        elif not afresh and basis == self._basis and self.is_trusted:
            return latest
        snapshot = Snapshot(self.app, await self._read(windows), windows, pictures)
        if latest:
            self.background.note(latest.tree, snapshot.tree)
        self.latest, self._basis, self._read_at = snapshot, basis, now
        return snapshot

    @property
    def is_trusted(self) -> bool:
        """Whether the latest tree was read late enough to have caught up with the pixels."""
        return self._read_at - self._still_since >= self.access.habits.lag_seconds

    async def look_beyond_view(self) -> Tree:
        """The tree with what is scrolled out of view, as far as the limits of a read allow."""
        return await self._read(tuple(self._screen.windows(self.app.pid)), offscreen=True)

    async def _read(self, windows: tuple[Window, ...], *, offscreen: bool = False) -> Tree:
        root = await self.access.read(windows, offscreen=offscreen)
        return Tree(self._ids.assign(self.app, self._secrets.mask_tree(root)))


def _looks_the_same(
    old: Snapshot, windows: tuple[Window, ...], pictures: dict[int, Picture | None]
) -> bool:
    if windows != old.windows:
        return False
    for window in windows:
        before, after = old.pictures[window.handle], pictures[window.handle]
        if not (before and after):
            # With no pixels to go by, a forgotten event would go unnoticed.
            if not window.minimized:
                return False
        elif before != after and not _only_the_caret(old.tree, window, before, after):
            return False
    return True


def _only_the_caret(tree: Tree, window: Window, before: Picture, after: Picture) -> bool:
    if not (box := before.difference(after)):
        return True
    changed = box.moved(window.bounds.x, window.bounds.y)
    fields = (node.bounds for node in tree.having(State.EDITABLE) if node.bounds)
    return box.width <= _WIDEST_CARET and any(changed.overlap(field) for field in fields)
