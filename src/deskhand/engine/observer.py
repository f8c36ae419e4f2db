"""Takes an app's snapshots, and reuses the last until an event comes or a pixel changes."""

import asyncio
import contextlib
import time
from collections.abc import Iterator

from deskhand.drivers.base import (
    BEYOND_VIEW,
    IN_VIEW,
    WHOLE,
    Animated,
    App,
    AppAccess,
    Controls,
    Extent,
    Picture,
    Screen,
    Window,
)
from deskhand.engine.answers import Answers
from deskhand.engine.ids import Ids
from deskhand.engine.noise import NoiseFilter
from deskhand.engine.pixel_noise import PixelNoise
from deskhand.engine.repainting import Repainted, looks_the_same, repainted
from deskhand.engine.screenshot import ScreenshotEncoder
from deskhand.engine.seen_controls import with_seen_nodes
from deskhand.engine.snapshot import Snapshot
from deskhand.engine.window_choice import WindowChoice, narrowed
from deskhand.sight.changes import is_redrawn
from deskhand.sight.layer import Pictures, Sight
from deskhand.sight.regions import Region
from deskhand.tree.codes import possible_codes
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.page_loads import PageLoads
from deskhand.tree.redact import SecretFields, Secrets
from deskhand.tree.reveals import Reveals
from deskhand.tree.roles import ROWS

QUIET_SECONDS = 0.02
"""How long an app must send no event to be quiet: longer than a frame, in which toolkits paint."""
_OUTDATED = (-1, -1)


class Observer:
    """One app's snapshots. Hold `mutex` around any use, so that they follow one another."""

    def __init__(
        self, app: App, access: AppAccess, screen: Screen, ids: Ids, secrets: Secrets, sight: Sight
    ) -> None:
        self.app = app
        self.access = access
        self.sight = sight
        self.mutex = asyncio.Lock()
        self.noise = NoiseFilter()
        self.pixel_noise = PixelNoise()
        self.answers = Answers()
        self.encoder = ScreenshotEncoder()
        self.prefetch_screenshot = False
        """Whether to encode a screenshot while the tree is read, for a caller who will want it."""
        self.beyond = BEYOND_VIEW
        """How far a read beyond the view goes. A search for one row of a long list sets it."""
        self.window_choice: WindowChoice | None = None
        self.latest: Snapshot | None = None
        self.is_current = False
        """Whether `latest` has been checked since the command began, waited or sent input."""
        self.has_unsettled_input = False
        """Whether input has been sent since the app was last seen to be quiet."""
        self.just_clicked = ""
        """The key of the element that the pointer clicked, if no input has been sent since."""
        self.edited = ""
        """The key of the field that was last written to. It is committed when it is left."""
        self.skipped_focus: tuple[str, str] | None = None
        """The key of a control that a click would have focused, and that of what kept the focus."""
        self.odd_windows: set[str] = set()
        """The keys of windows that stayed unknown to the app or the desktop, and get no wait."""
        self.looked_at: Snapshot | None = None
        """The last snapshot that was searched for blind regions."""
        self._is_comparable, self._wants_pixels = True, False
        self._pictures: Pictures = {}
        self._told: Node | None = None
        self._screen = screen
        self._ids = ids
        self._secrets = secrets
        self._secret_fields = SecretFields()
        self._reveals = Reveals(secrets)
        self._page_loads = PageLoads()
        self._all_events = self._significant_events = _OUTDATED
        self._read_at = self._still_since = 0.0

    @property
    def controls(self) -> Controls:
        """What acts on the nodes of the latest snapshot, those that were seen too."""
        return (
            with_seen_nodes(self.access, self.sight) if self.sight.is_on else self.access.controls
        )

    def choose(self, choice: WindowChoice | None) -> None:
        """Take up the choice of the client that now holds the mutex."""
        if choice != self.window_choice:
            self.window_choice, self.is_current, self._is_comparable = choice, False, False
            self._all_events = self._significant_events = _OUTDATED

    async def snapshot(self, *, afresh: bool = False) -> Snapshot:
        """The app as it is now. With `afresh`, the tree is read even if nothing seems changed."""
        latest, asked_at = self.latest, time.monotonic()
        snapshot = await self._snapshot(afresh)
        self.noise.known_until = asked_at
        if snapshot is not latest:
            # Some desktops learn of an app's popups only from its tree.
            if [window for window in await self._windows() if window.popup] != snapshot.popups:
                snapshot = await self._snapshot(afresh=True)
        self.is_current = True
        return snapshot

    @contextlib.contextmanager
    def with_pixels(self) -> Iterator[None]:
        """Have snapshots hold pixels meanwhile, also where a mere read takes none."""
        before, self._wants_pixels = self._wants_pixels, True
        try:
            yield
        finally:
            self._wants_pixels = before

    async def pictured(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot, or a new one if it was taken with no pixels since none were wanted."""
        if not self.access.quirks.pixels_on_request or any(snapshot.pictures.values()):
            return snapshot
        with self.with_pixels():
            return await self.snapshot(afresh=True)

    async def watch(self, regions: list[Region]) -> Snapshot:
        """A snapshot with some more blind regions read. What it gains is no change of the app's."""
        assert self.latest
        assert self._told
        self.sight.watch(regions, self.latest.tree.root)
        if any(self.latest.pictures.values()) and not self.sight.reads_whole_windows:
            self.latest = Snapshot(self.app, await self._tree(self._told), self.latest.pictures)
            return self.latest
        noise, self.noise = self.noise, NoiseFilter()
        try:
            return await self.snapshot(afresh=True)
        finally:
            self.noise = noise

    async def is_sight_still(self, snapshot: Snapshot) -> bool:
        """Whether what a snapshot has seen is still drawn so. It may have been half drawn."""
        if self.sight.reads_whole_windows:
            return await self.snapshot() is snapshot
        for window, boxes in self.sight.watched_in(snapshot.windows).items():
            before, after = snapshot.pictures[window], await self.picture(window)
            if before and after and before != after:
                if any(is_redrawn(before.part(b), after.part(b)) for b in boxes):
                    return False
        return True

    async def picture(self, window: Window) -> Picture | None:
        """A window's pixels now, with no read of its tree."""
        return await self._screen.capture(window)

    async def cached(self) -> Snapshot | None:
        """The latest snapshot, if nothing but an animation is known to have happened since."""
        await self.access.catch_up()
        latest = self.latest
        if latest and self._versions()[1] == self._significant_events:
            if list(await self._windows()) == latest.windows:
                return latest
        return None

    async def still_showing(self, node: Node) -> Snapshot | None:
        """The latest snapshot, if the app has announced nothing and has repainted only elsewhere.

        That spares a read. Where it has not repainted at all, a snapshot costs none either.
        """
        is_told = State.SEEN not in node.states and not self.access.quirks.lag_seconds
        if not is_told or self._all_events == _OUTDATED or not (latest := await self.cached()):
            return None
        shown = latest.tree.by_id.get(node.id)
        if latest.popups or not (shown and (window := latest.window_of(shown))):
            return None
        # One of several alike looks the same beside another record.
        if shown.record.is_repeated or any(n.role in ROWS for n in latest.tree.lineage(shown)):
            return None
        picture = await self.picture(window)
        is_repainted = picture != latest.pictures[window]
        return latest if is_repainted and looks_the_same(latest, shown, window, picture) else None

    async def tree_beyond_view(self) -> Tree:
        """The tree with what is scrolled out of view, as far as the limits of a read allow."""
        told = await self.access.read(await self._windows(), self.beyond)
        return await self._tree(told, in_view=False)

    async def whole_tree(self, *, may_scroll: bool) -> Tree:
        """The tree with all that the app will tell, however long that takes. It has no ids."""
        read = await self._raw(await self._windows(), WHOLE)
        terminals = [n for n in read.walk() if State.TERMINAL in n.states and may_scroll]
        texts = {node.key: await self.controls.scrollback(node) for node in terminals}

        def completed(node: Node) -> Node:
            if node.key not in texts or texts[node.key] is None:
                return node
            return node._replace(value=texts[node.key], states=node.states - {State.TERMINAL})

        return Tree(self._secrets.mask_tree(read.mapped(completed) if texts else read))

    async def with_toolkit_ids(self, tree: Tree) -> Tree:
        """A tree read again with those ids. A node that it did not have gets no number."""
        extent = self.beyond if tree.having(State.OFFSCREEN) else IN_VIEW
        read = await self._raw(await self._windows(), extent, toolkit_ids=True)
        numbers = {node.key: node.id for node in tree.nodes}
        root = read.mapped(lambda n: n._replace(id=numbers.get(n.key, -1)))
        masked = self._secrets.mask_tree(root)
        return Tree(masked, Tree(root) if masked != root else None)

    async def pause(self) -> None:
        """Wait for the app's next event, or for a moment. It is the pause between two polls."""
        await self.access.next_event(QUIET_SECONDS)

    def note_input(self) -> None:
        """Note that the app is being sent input, so that what changes next is not its own doing."""
        self.is_current, self.has_unsettled_input, self.noise.is_acting = False, True, True
        self.just_clicked = ""
        self.sight.note_input()
        # A change of less than a pixel may come with no event, so the next snapshot is a read.
        self.outdate()

    def outdate(self) -> None:
        """Have the next snapshot taken afresh, even if no more than a caret has changed."""
        self._all_events = _OUTDATED

    @property
    def has_caught_up(self) -> bool:
        """Whether the latest tree was read late enough to have caught up with the pixels."""
        return self._read_at - self._still_since >= self.access.quirks.lag_seconds

    async def _snapshot(self, afresh: bool) -> Snapshot:
        await self.access.catch_up()
        all_events, significant_events = self._versions()
        pictures = await self._capture()
        now, latest, access = time.monotonic(), self.latest, self.access
        may_reuse = not afresh and self._all_events[1] == all_events[1]
        may_reuse &= not self._page_loads.is_page_due
        animations = access.animations() if may_reuse and isinstance(access, Animated) else []
        change = repainted(latest, pictures, animations)
        if change is Repainted.MORE:
            self._still_since = now
        may_reuse &= change is not Repainted.MORE and self.has_caught_up
        if latest and may_reuse and change is Repainted.NOTHING and all_events == self._all_events:
            return latest
        windows = tuple(pictures)
        if self.prefetch_screenshot and (top := next((w for w in windows if not w.popup), None)):
            self.encoder.start(top, pictures)
        only_animates = may_reuse and bool(animations)
        if only_animates and isinstance(access, Animated):
            self._told = await access.reread_animations(windows)
        else:
            self._told = await access.read(windows, IN_VIEW)
        self._pictures = pictures
        snapshot = Snapshot(self.app, await self._tree(self._told), pictures)
        self._learn_from(snapshot, only_animates=only_animates)
        self.latest, self._read_at, self._is_comparable = snapshot, now, True
        self._all_events, self._significant_events = all_events, significant_events
        return snapshot

    async def _capture(self) -> Pictures:
        is_wanted = self._wants_pixels or self.prefetch_screenshot or self.sight.is_on
        captures = is_wanted or not self.access.quirks.pixels_on_request
        return {w: await self.picture(w) if captures else None for w in await self._windows()}

    def _learn_from(self, snapshot: Snapshot, *, only_animates: bool) -> None:
        """Note what has changed since the latest snapshot. An animation is in no blind region."""
        latest = self.latest
        if latest and self._is_comparable:
            self.noise.note(latest.tree, snapshot.tree)
        else:
            # Nothing has been seen to keep still before the first snapshot has ended.
            self.noise = NoiseFilter()
        if not only_animates:
            self.pixel_noise.note(latest, snapshot, is_acting=self.noise.is_acting)
        elif self.looked_at is latest:
            self.looked_at = snapshot

    def _versions(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The counts of all events and of significant ones. A new secret outdates a tree too."""
        secrets = len(self._secrets)
        return (self.access.events, secrets), (self.access.significant_events, secrets)

    async def _windows(self) -> tuple[Window, ...]:
        return tuple(await self._screen.windows(self.app.pid))

    async def _raw(
        self, windows: tuple[Window, ...], extent: Extent, *, toolkit_ids: bool = False
    ) -> Node:
        return await self._seen(await self.access.read(windows, extent, toolkit_ids=toolkit_ids))

    async def _seen(self, told: Node) -> Node:
        """A driver's tree with what its blind regions show, as far as the client is to know it."""
        read = await self.sight.added_to(self._page_loads.marked(told), self._pictures)
        read = self._secret_fields.redact(read)
        self._secrets.add_numbers(possible_codes(read))
        self._reveals.note(read)
        return narrowed(read, self.window_choice)

    async def _tree(self, told: Node, *, in_view: bool = True) -> Tree:
        root = await self._seen(told)
        masked = self._secrets.mask_tree(root)
        unmasked = Tree(root) if masked is not root and masked != root else None
        return Tree(self._ids.assign(self.app, masked, in_view=in_view, unmasked=root), unmasked)
