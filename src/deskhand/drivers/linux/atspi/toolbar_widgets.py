"""Finds the drop-downs and fields in LibreOffice's toolbars, which 25.2 leaves out of its tree.

Each is listed only as an empty panel with a name. The widget tells of itself once it has the focus.
"""

from deskhand.drivers.base import Extent
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref, role_name
from deskhand.drivers.linux.atspi.walk import Walker
from deskhand.tree.geometry import Point

_EMPTY = {"panel", "filler"}
_DEEPEST = 6
_MOST_REMEMBERED = 64


class ToolbarWidgets:
    def __init__(self, connection: AppConnection, walker: Walker) -> None:
        self._connection = connection
        self._walker = walker
        self._focused: Ref | None = None
        self._widgets: list[Ref] = []

    def note_focus(self, source: Ref) -> None:
        if source not in self._walker.kinds:
            self._focused = source

    async def adopt(self, tops: list[AtspiElement], extent: Extent) -> None:
        """Hang each known widget in its empty panel, and mark every such panel as a holder."""
        panels = [element for top in tops for element in top.walk() if _is_empty_item(element)]
        if not panels:
            return
        await self._learn()
        widgets = [panels[0].child(ref) for ref in self._widgets]
        for widget in widgets:
            # Unlike LibreOffice's own widgets, GTK's know where they are.
            widget.shift = Point(0, 0)
        shown = [w for w in await self._walker.look_up(widgets) if "showing" in w.states]
        for panel in panels:
            panel.children = [widget for widget in shown if _lies_on(widget, panel)][-1:]
            panel.is_widget_holder = True
            for widget in panel.children:
                widget.parent = panel
        level = [widget for panel in panels for widget in panel.children]
        await self._walker.descend(level, set(), extent, popups=False)

    async def _learn(self) -> None:
        """Remember the outermost part of the widget that has got the focus, if it is one."""
        ref, self._focused = self._focused, None
        for _ in range(_DEEPEST):
            holder = ref and as_ref(await self._connection.one(ref.get("Accessible", "Parent")))
            if not (ref and holder):
                return
            role = await self._connection.one(holder.call("Accessible", "GetRole"))
            if role_name(role) == "viewport":
                self._widgets = [*(w for w in self._widgets if w != ref), ref][-_MOST_REMEMBERED:]
                return
            ref = holder


def _is_empty_item(element: AtspiElement) -> bool:
    if not (element.parent and element.parent.role == "tool bar" and element.role == "panel"):
        return False
    is_empty = all(part.role in _EMPTY and not part.outside for part in element.walk())
    return is_empty and bool(element.children) and "focusable" in element.states


def _lies_on(widget: AtspiElement, panel: AtspiElement) -> bool:
    return bool(widget.extents and panel.extents and panel.extents.holds(widget.extents.centre))
