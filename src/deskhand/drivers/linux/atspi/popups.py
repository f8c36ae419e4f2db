"""Finds a Wayland app's open menus in its tree, since the compositor does not list them."""

import zlib
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import NamedTuple

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.placement import Placement, measure
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.drivers.linux.atspi.walk import MENUS
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow, origin
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

LocatePopup = Callable[[Window, int, int, Rect], Awaitable[Rect | None]]
"""Given its window, the size of what it holds and a box that it touches, says where a popup is."""
# Above any handle of a compositor's or of an X server's.
_OWN_HANDLES = 1 << 32


class _OpenPopup(NamedTuple):
    key: str
    members: list[AtspiElement]
    """The outermost elements that are drawn in it."""
    content: Rect
    """The box of what it holds, in the toolkit's coordinates."""
    opener: AtspiElement | None


class Popups:
    """Each app's popups as of its latest read. One that cannot be located is not `placed`."""

    def __init__(self, find: LocatePopup | None = None) -> None:
        self._find = find
        self._open: dict[int, list[Window]] = {}

    def of(self, pid: int) -> list[Window]:
        """An app's popups, from the top down."""
        return self._open.get(pid, [])

    async def place(
        self,
        tops: list[AtspiElement],
        pairs: Mapping[AtspiElement, Window],
        any_window: Window,
        toolkit: Toolkit,
    ) -> None:
        """Mark what is in a popup, and give every element its bounds on the screen."""
        placed = {top: (window, Placement(*origin(top, window))) for top, window in pairs.items()}
        front = next((placed[top] for top in tops if top in placed), (any_window, None))
        found: list[Window] = []
        for top in tops:
            window, placement = placed.get(top, front)
            measure(top, placement if top in placed or not toolkit.misplaces_popups else None)
            for popup in _open_in(top, toolkit, is_unlisted=top not in pairs):
                found.insert(0, _window(popup, window, await self._locate(popup, window, toolkit)))
            # Without the pointer on it, GTK 3 opens whichever menu lies at the window's corner.
            for item in top.walk() if window.placed else ():
                if item.role == "menu" and item.bounds and not toolkit.draws_own_popups:
                    item.actions = ()
        self._open.pop(any_window.pid, None)
        if found:
            self._open[any_window.pid] = found

    async def _locate(self, popup: _OpenPopup, window: Window, toolkit: Toolkit) -> Rect | None:
        if not toolkit.misplaces_popups:
            boxes = [member.bounds for member in popup.members if member.bounds]
            return boxes[0].union(*boxes) if boxes else None
        content, anchor = popup.content, popup.opener.bounds if popup.opener else None
        opener = anchor or window.bounds
        box = (
            await self._find(window, content.width, content.height, opener) if self._find else None
        )
        middle = content.centre
        centred = Placement(1, box.centre.x - middle.x, box.centre.y - middle.y) if box else None
        for member in popup.members:
            measure(member, centred)
        return box


def _window(popup: _OpenPopup, parent: Window, box: Rect | None) -> Window:
    handle = _OWN_HANDLES + zlib.crc32(popup.key.encode())
    bounds = box or parent.bounds._replace(width=0, height=0)
    facts = (handle, parent.pid, "", bounds, bounds, bounds, parent.program)
    return WaylandWindow(*facts, popup=True, placed=parent.placed and bool(box))


def _open_in(top: AtspiElement, toolkit: Toolkit, *, is_unlisted: bool) -> Iterator[_OpenPopup]:
    """The popups that are open in a window, the outer ones first. It marks their elements."""
    taken: set[AtspiElement] = set()
    for element in top.walk():
        parent, inner = element.parent, [c for c in element.children if c.extents]
        if element in taken or not inner or State.OFFSCREEN in element.marks:
            continue
        content = _union(inner)
        if not parent:
            if is_unlisted and toolkit.draws_own_popups and not element.name:
                # Chromium's menus and bubbles are nameless frames, as are some that it has hidden.
                if named := [e for e in element.walk() if e.name and e.bounds]:
                    element.marks.add(State.POPUP)
                    taken.update(element.walk())
                    yield _OpenPopup(element.key, named, content, None)
            elif State.POPUP in element.marks:
                taken.update(child for child in inner if child.role in MENUS)
                yield _OpenPopup(element.key, [element], content, None)
        elif toolkit.window_relative:
            if State.POPUP in element.marks:
                yield _OpenPopup(element.key, [element], content, parent)
        elif element.role == "list" and parent.role == "combo box":
            element.marks.add(State.POPUP)
            yield _OpenPopup(element.key, [element], element.extents or content, parent)
        elif element.role in MENUS and not (
            toolkit.draws_own_popups and _is_drawn_by_page(element)
        ):
            for entry in inner:
                entry.marks.add(State.POPUP)
            # In GTK 3 a submenu is one object with the item that opens it.
            is_item = parent.role in MENUS | {"menu bar"}
            if is_item or toolkit.draws_own_popups:
                yield _OpenPopup(element.key, inner, content, element)
            else:
                # Its entries may be scrolled.
                yield _OpenPopup(element.key, [element], element.extents or content, parent)


def _is_drawn_by_page(menu: AtspiElement) -> bool:
    if menu.parent and menu.parent.role == "combo box":
        return "expanded" not in menu.parent.states
    return menu.is_in_page


def _union(elements: list[AtspiElement]) -> Rect:
    first, *rest = (element.extents for element in elements if element.extents)
    return first.union(*rest)
