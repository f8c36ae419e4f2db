"""Reads an app, and reuses the last reading while no event has come and no pixel has changed."""

import asyncio
import time

from deskhand.drivers.base import App, AppAccess, Picture, Screen, Window
from deskhand.engine.effects import Background
from deskhand.engine.ids import Ids
from deskhand.engine.screenshot import Darkroom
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
        self.darkroom = Darkroom()
        self.develops_ahead = False
        """Set while the caller is going to want a screenshot."""
        self.latest: Snapshot | None = None
        self.odd_windows: set[str] = set()
        """Those that stayed unknown to the app or to the desktop, and are not waited for again."""
        self._screen = screen
        self._ids = ids
        self._secrets = secrets
        self._basis = self._news = (-1, -1)
        self._read_at = self._still_since = 0.0

    async def look(self, *, afresh: bool = False) -> Snapshot:
        latest, asked_at = self.latest, time.monotonic()
        snapshot = await self._look(afresh)
        self.background.known_until = asked_at
        if snapshot is latest:
            return snapshot
        # Some desktops learn of an app's popups only from its tree.
        popups = [window for window in await self._screen.windows(self.app.pid) if window.popup]
        return snapshot if popups == snapshot.popups else await self._look(afresh=True)

    async def _look(self, afresh: bool) -> Snapshot:
        await self.access.catch_up()
        basis = (self.access.events, len(self._secrets))
        news = (self.access.significant_events, len(self._secrets))
        windows = tuple(await self._screen.windows(self.app.pid))
        pictures = {window: await self._screen.capture(window) for window in windows}
        now, latest = time.monotonic(), self.latest
        if not (latest and _looks_the_same(latest, pictures)):
            self._still_since = now
        elif not afresh and basis == self._basis and self.is_trusted:
            return latest
        if self.develops_ahead and (top := next((w for w in windows if not w.popup), None)):
            self.darkroom.start(top, pictures)
        snapshot = Snapshot(self.app, await self._read(windows), pictures)
        if latest:
            self.background.note(latest.tree, snapshot.tree)
        else:
            # Nothing has been seen to keep still before the first reading has ended.
            self.background = Background()
        self.latest, self._basis, self._news, self._read_at = snapshot, basis, news, now
        return snapshot

    async def recall(self) -> Snapshot | None:
        """The latest reading, if nothing but an animation is known to have happened since."""
        await self.access.catch_up()
        latest = self.latest
        if not latest or (self.access.significant_events, len(self._secrets)) != self._news:
            return None
        return latest if await self._screen.windows(self.app.pid) == latest.windows else None

    @property
    def is_trusted(self) -> bool:
        """Whether the latest tree was read late enough to have caught up with the pixels."""
        return self._read_at - self._still_since >= self.access.quirks.lag_seconds

    async def look_beyond_view(self) -> Tree:
        """The tree with what is scrolled out of view, as far as the limits of a read allow."""
        return await self._read(tuple(await self._screen.windows(self.app.pid)), offscreen=True)

    async def _read(self, windows: tuple[Window, ...], *, offscreen: bool = False) -> Tree:
        root = await self.access.read(windows, offscreen=offscreen)
        return Tree(self._ids.assign(self.app, self._secrets.mask_tree(root)))


def _looks_the_same(old: Snapshot, pictures: dict[Window, Picture | None]) -> bool:
    if list(pictures) != old.windows:
        return False
    for window, after in pictures.items():
        before = old.pictures[window]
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
