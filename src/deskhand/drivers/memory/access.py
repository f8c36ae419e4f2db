"""The accessibility of an app in memory: its tree, its events and its writes."""

import time
from collections.abc import Callable, Sequence

from deskhand.drivers.base import IN_VIEW, Controls, Cover, Direction, Extent, TextState, Window
from deskhand.drivers.memory.app import MemoryApp
from deskhand.drivers.memory.widgets import Widget
from deskhand.drivers.shaping import application, shaped
from deskhand.errors import UnknownElement
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention
from deskhand.waiting import poll_until

_FRAME_SECONDS = 0.01


class MemoryAccess:
    """`active` gives the window that has the desktop's focus."""

    def __init__(self, app: MemoryApp, active: Callable[[], int | None]) -> None:
        self.quirks = app.quirks
        self.controls = MemoryControls(app)
        self.events = self.significant_events = 0
        self._app = app
        self._active = active
        self._drawn = self._told = self._tops()
        self._drawn_at = 0.0

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        await self.catch_up()
        tops = self._tops(offscreen=True) if extent.offscreen else self._told
        return application(self._app.name, [shaped(top) for top in tops], windows)

    async def catch_up(self) -> None:
        await self._app.answer()
        self._update()

    def is_working(self) -> bool:
        return False

    async def next_event(self, seconds: float) -> bool:
        self._update()
        seen = self.events
        return await poll_until(lambda: self._update() > seen, seconds, _FRAME_SECONDS)

    def _update(self) -> int:
        """Let the tree follow the widgets as far as the app's lag allows. Gives the events."""
        self._app.run_timers()
        if (drawn := self._tops()) != self._drawn:
            self._drawn, self._drawn_at = drawn, time.monotonic()
        if drawn != self._told and time.monotonic() - self._drawn_at >= self._app.lag_seconds:
            self._told = drawn
            self.events = self.significant_events = self.events + self._app.announces
        return self.events

    def _tops(self, *, offscreen: bool = False) -> list[Node]:
        focused = {self._active(), self._app.lent_focus}
        tops = [
            top.adding(State.ACTIVE) if top.window in focused else top
            for top in self._app.drawn(offscreen=offscreen)
        ]
        if tops and State.MODAL in tops[0].states:
            tops[1:] = (top._replace(children=()).adding(State.BLOCKED) for top in tops[1:])
        return tops


class MemoryControls(Controls):
    """The writes of the accessibility route."""

    def __init__(self, app: MemoryApp) -> None:
        self._app = app

    async def is_current(self, node: Node) -> bool:
        await self._app.answer()
        drawn = (n for top in self._app.drawn() for n in top.walk() if n.key == node.key)
        return any((n.name, n.bounds) == (node.name, node.bounds) for n in drawn)

    async def has_focus(self, node: Node) -> bool:
        return await self._widget(node) is self._app.focus

    async def cover(self, node: Node, point: Point) -> Cover | None:
        widget, sheet = await self._widget(node), self._app.sheet
        if not sheet or widget in sheet.walk():
            return None
        return Cover(frozenset(part.key for part in sheet.walk()), is_sure=True)

    async def text_state(self, node: Node) -> TextState:
        widget = await self._widget(node)
        text = widget.value or ""
        if node.is_hidden:
            text = "\N{BULLET}" * len(text)
        return TextState(text, 0 if widget.is_all_selected else len(text), len(text))

    async def press(self, node: Node) -> bool:
        return await self._write("press", node, self._app.press)

    async def perform(self, node: Node, action: str) -> bool:
        return await self._write(action, node, lambda widget: widget.actions[action]())

    async def focus(self, node: Node) -> bool:
        return await self._write("focus", node, self._app.set_focus)

    async def select(self, node: Node) -> bool:
        return await self._write("select", node, self._app.press)

    async def set_text(self, node: Node, text: str) -> bool:
        return await self._write("set", node, lambda w: setattr(w, "value", w.accept(text)))

    async def insert_text(self, node: Node, text: str) -> bool:
        return await self._write("insert", node, lambda widget: self._app.insert(widget, text))

    async def select_text(self, node: Node, start: int, end: int) -> bool:
        """Select a span of a field's text. Any span but the whole is turned down."""
        if (start, end) != (0, len((await self.text_state(node)).text)):
            return False
        return await self._write("select all", node, lambda w: setattr(w, "is_all_selected", True))

    async def caret_to_end(self, node: Node) -> bool:
        (await self._widget(node)).is_all_selected = False
        return True

    async def set_number(self, node: Node, number: float) -> bool:
        return await self.set_text(node, f"{number:g}")

    async def number_range(self, node: Node) -> tuple[float, float] | None:
        return (await self._widget(node)).limits

    async def options(self, node: Node) -> list[str]:
        return [option.name for option in (await self._widget(node)).children]

    async def choose(self, node: Node, index: int) -> bool:
        return await self._write("choose", node, lambda w: self._app.press(w.children[index]))

    async def scroll(self, node: Node, direction: Direction, pages: float) -> bool:
        def scroll(widget: Widget) -> None:
            widget.scroll(direction.sign * max(round(pages * (widget.rows_in_view or 0)), 1))

        return await self._write("scroll", node, scroll)

    async def reveal(self, node: Node) -> bool:
        def reveal(widget: Widget) -> None:
            for view in self._app.widgets:
                for number, row in enumerate(view.children if view.rows_in_view else ()):
                    if widget in row.walk():
                        view.scroll(number - view.first_row)

        return await self._write("reveal", node, reveal)

    async def _widget(self, node: Node) -> Widget:
        await self._app.answer()
        if widget := next((w for w in self._app.widgets if w.key == node.key), None):
            return widget
        raise UnknownElement(f"{mention(node)} no longer exists. Read the state again.")

    async def _write(self, verb: str, node: Node, write: Callable[[Widget], object]) -> bool:
        widget = await self._widget(node)
        if self._app.refuses:
            return False
        self._app.inputs.append(f"{verb} {widget.name}")
        if not self._app.lies:
            write(widget)
        await self._app.answer()
        return True
