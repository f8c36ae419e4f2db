"""One app through xa11y: its tree, and the writes to its elements."""

import asyncio
import dataclasses
import sys
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

import psutil

from deskhand.drivers.base import (
    IN_VIEW,
    App,
    Controls,
    Cover,
    Extent,
    Quirks,
    TextState,
    Window,
    not_responding,
)
from deskhand.drivers.shaping import application, shaped
from deskhand.drivers.xa11y import covers, messages, roles
from deskhand.drivers.xa11y.identity import with_lasting_keys
from deskhand.drivers.xa11y.messages import Cause, Change, Plain, Request, Scope
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.drivers.xa11y.system import System
from deskhand.drivers.xa11y.view import TreeBuilder
from deskhand.drivers.xa11y.worker_client import Failed, WorkerClient
from deskhand.errors import AppGone, NoDesktop, NotReady, UnknownElement
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node
from deskhand.tree.text import mention, quoted

_PAGE_LAG_SECONDS = 0.6
_T = TypeVar("_T")


class _Read(NamedTuple):
    """One read of the app, and the worker that holds its elements."""

    root: Node
    elements: dict[str, RawElement]
    """The elements, by the keys of their nodes."""
    by_path: dict[str, RawElement]
    """All the elements, those that have no node too."""
    generation: int


class Xa11yApp(Controls):
    """An app's accessibility and its controls.

    xa11y's events miss much, and on Linux none come. So a read that differs from the one before
    counts as an event, and the app has settled when two agree.
    """

    def __init__(self, app: App, worker: WorkerClient, system: System, quirks: Quirks) -> None:
        self.quirks = dataclasses.replace(quirks, pixels_on_request=True)
        self.events = self.significant_events = 0
        self._app = app
        self._worker = worker
        self._system = system
        self._windows: Sequence[Window] = ()
        self._reads: dict[bool, _Read] = {}

    @property
    def controls(self) -> Self:
        return self

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        offscreen = extent.offscreen
        areas = [window.frame for window in windows if not window.minimized]
        found = await self._ask(messages.Read(Scope(self._app.pid, offscreen), areas))
        by_path = {element.path: element for top in found for element in top.walk()}
        self._worker.count(len(by_path))
        if any(element.role == "web_area" for element in by_path.values()):
            self.quirks = dataclasses.replace(
                self.quirks, lag_seconds=_PAGE_LAG_SECONDS, is_browser=True
            )
        view = TreeBuilder(windows, self.quirks, self._is_secret, offscreen=offscreen)
        # Whether a field is secret may have to be asked of the app.
        tops = await asyncio.to_thread(lambda: [shaped(top) for top in view.tops(found)])
        root, places = with_lasting_keys(application(self._app.name, tops, windows))
        known = {key: by_path[path] for key, path in places.items() if path in by_path}
        before = self._reads.get(offscreen)
        if not offscreen and before and before.root != root:
            self.significant_events += 1
        self._windows = windows
        self._reads[offscreen] = _Read(root, known, by_path, self._worker.generation)
        if not toolkit_ids:
            return root
        # On Linux, xa11y's id is only the object's path on the bus.
        ids = {key: e.stable_id for key, e in known.items() if not e.stable_id.startswith("/")}
        return root.mapped(lambda node: node._replace(toolkit_id=ids.get(node.key, "")))

    async def catch_up(self) -> None:
        self.events += 1
        await self._ask(messages.Ping(self._app.pid))

    def is_working(self) -> bool:
        return self._system.is_working(self._app.pid)

    async def next_event(self, seconds: float) -> bool:
        await asyncio.sleep(seconds)
        return False

    async def is_current(self, node: Node) -> bool:
        """Never: only a whole read can tell that a node is still the one that its key names."""
        return False

    async def cover(self, node: Node, point: Point) -> Cover | None:
        scope, element = await self._find(node)
        read = self._reads[scope.offscreen]
        keys = {found.path: key for key, found in read.elements.items()}
        return covers.cover_at(read.by_path, keys, element, point)

    async def has_focus(self, node: Node) -> bool:
        return "focused" in (await self._afresh(node)).flags

    async def text_state(self, node: Node) -> TextState:
        text = (await self._afresh(node)).value
        text = "\N{BULLET}" * len(text) if node.is_hidden else text
        return TextState(text, len(text), len(text))

    async def press(self, node: Node) -> bool:
        _, element = await self._find(node)
        action = roles.press_action(element, roles.role_of(element), self.quirks)
        return action is not None and await self._write(node, messages.Perform(action))

    async def perform(self, node: Node, action: str) -> bool:
        return await self._write(node, messages.Perform(roles.NAMED_ACTIONS[action]))

    async def focus(self, node: Node) -> bool:
        return await self._write(node, Plain.FOCUS)

    async def select(self, node: Node) -> bool:
        return await self._write(node, Plain.SELECT)

    async def set_text(self, node: Node, text: str) -> bool:
        return await self._write(node, messages.SetText(text))

    async def caret_to_end(self, node: Node) -> bool:
        end = len((await self._afresh(node)).value.encode("utf-16-le")) // 2
        return not end or await self._write(node, messages.PutCaret(end))

    async def set_number(self, node: Node, number: float) -> bool:
        return await self._write(node, messages.SetNumber(number))

    async def number_range(self, node: Node) -> tuple[float, float] | None:
        return (await self._find(node))[1].limits

    async def reveal(self, node: Node) -> bool:
        return await self._write(node, Plain.REVEAL)

    def _is_secret(self, element: RawElement) -> bool:
        facts = {**element.raw, "has_value": bool(element.value)}
        return self._system.is_secret(self._app.pid, facts, element.bounds)

    async def _find(self, node: Node) -> tuple[Scope, RawElement]:
        for offscreen in (False, True):
            read = self._reads.get(offscreen)
            if read and node.key in read.elements:
                if read.generation != self._worker.generation:
                    await self.read(self._windows, Extent(offscreen))
                if element := self._reads[offscreen].elements.get(node.key):
                    return Scope(self._app.pid, offscreen), element
        raise UnknownElement(f"{mention(node)} is no longer there. Read the state again.")

    async def _afresh(self, node: Node) -> RawElement:
        scope, old = await self._find(node)
        new = await self._ask(messages.Reread(scope, old.path))
        if new and (new.role, new.name, new.bounds) == (old.role, old.name, old.bounds):
            return new
        await self.read(await self._system.screen.windows(self._app.pid))
        return (await self._find(node))[1]

    async def _write(self, node: Node, change: Change) -> bool:
        """Whether a change was sent. An action counts as sent unless xa11y says that it was not."""
        scope, element = await self._find(node)
        try:
            await self._worker.call(messages.Write(scope, element.path, change))
        except TimeoutError:
            raise not_responding(self._app) from None
        except Failed as failure:
            is_unsent = failure.cause in {Cause.UNSUPPORTED, Cause.NOT_FOUND}
            return isinstance(change, messages.Perform) and not is_unsent
        return True

    async def _ask(self, request: Request[_T]) -> _T:
        try:
            return await self._worker.call(request)
        except TimeoutError:
            raise not_responding(self._app) from None
        except Failed as failure:
            raise explained(failure, self._app) from None


def explained(failure: Failed, app: App) -> Exception:
    """The error to raise for a failure of xa11y's."""
    if failure.cause is Cause.NO_PERMISSION:
        return NoDesktop(f"{failure} Run: deskhand doctor")
    # Elsewhere xa11y also fails to find a live app that has no window, or cannot answer yet.
    is_unlisted = failure.cause is Cause.NOT_FOUND and sys.platform == "linux"
    if is_unlisted or not psutil.pid_exists(app.pid):
        return AppGone(f"{quoted(app.name)} (pid {app.pid}) has quit.")
    return NotReady(f"{quoted(app.name)} could not be read: {failure}. Read the state again.")
