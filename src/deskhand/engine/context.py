"""What one command works with. It holds no state of its own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from deskhand.drivers.base import App, Controls, Quirks
from deskhand.engine import settling
from deskhand.engine.engine import Engine
from deskhand.engine.input_lease import InputLease
from deskhand.engine.observer import Observer
from deskhand.engine.routes import Routes
from deskhand.engine.screenshot import Screenshot
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State

if TYPE_CHECKING:
    from deskhand.engine.approval import Approver

_T = TypeVar("_T")


@dataclass(frozen=True)
class Context:
    engine: Engine
    observer: Observer
    routes: Routes
    lease: InputLease
    approver: "Approver | None"
    """None where there is nobody to ask."""
    screenshot: Screenshot | None
    """The latest one of this app that the caller was given."""
    enable_seconds: float
    """How much longer than usual a disabled element is waited for."""

    @property
    def app(self) -> App:
        return self.observer.app

    @property
    def quirks(self) -> Quirks:
        return self.observer.access.quirks

    @property
    def controls(self) -> Controls:
        return self.observer.controls

    @property
    def latest(self) -> Snapshot:
        """The latest snapshot, which may be out of date."""
        assert self.observer.latest
        return self.observer.latest

    def node_in(self, now: Snapshot, number: int) -> Node:
        """The element with an id in a snapshot. Raises, saying why, if it is not there."""
        if node := now.tree.by_id.get(number):
            return node
        raise self.engine.ids.gone(self.app, number, now.tree)

    def is_editing_other_than(self, node: Node) -> bool:
        """Whether a field that was written to still has the focus, and is not this element."""
        tree = self.latest.tree
        field = tree.by_key.get(self.observer.edited)
        if not field or not any(State.FOCUSED in part.states for part in field.walk()):
            return False
        return all(part.key != node.key for part in field.walk())

    def skip_focus(self, node: Node) -> None:
        """Note that a control is used without the focus that a click would give it."""
        focus = self.latest.tree.focus
        self.observer.skipped_focus = node.key, focus.key if focus else ""

    async def current(self) -> Snapshot:
        """A snapshot that is up to date, taken only if the latest one may not be."""
        return await settling.current_snapshot(self.observer)

    async def current_at(self, node: Node) -> Snapshot:
        """A snapshot that is up to date at an element's place, whatever is drawn elsewhere."""
        observer = self.observer
        is_in_doubt = not (observer.is_current or observer.has_unsettled_input)
        still = await observer.still_showing(node) if is_in_doubt else None
        return still or await self.current()

    async def settled(self) -> Snapshot:
        """A snapshot once the app has answered what it was sent."""
        snapshot = await settling.settled_snapshot(self.observer)
        await self.lease.return_stolen_focus()
        return snapshot

    async def wait_for(
        self, probe: Callable[[Snapshot], _T | None], extra_seconds: float = 0
    ) -> _T | None:
        """Probe the app each time that it settles, until an answer comes or the time is up."""

        async def settle_and_probe() -> _T | None:
            return probe(await self.settled())

        return await settling.wait_for_effect(self.observer, settle_and_probe, extra_seconds)

    def write(self, write: Callable[[Controls], Awaitable[bool]]) -> Awaitable[bool]:
        """Make a write by the accessibility route. Gives False if the app turns it down."""
        return self.lease.write(lambda: write(self.controls))

    def show_cursor(self, target: Node | Point, *, pulse: bool = False) -> None:
        """Send the agent's cursor there."""
        window = self.latest.window
        if not (self.routes.settings.cursor and window and window.placed):
            return
        if isinstance(target, Point):
            self.engine.point_at(target, pulse=pulse)
        elif target.bounds:
            self.engine.point_at(target.bounds.centre, pulse=pulse)
