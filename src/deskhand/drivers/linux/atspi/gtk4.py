"""Works out what GTK 4 leaves unsaid of its widgets: popovers, sheets, wrappers and padding."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import State

_POPOVER_ROLES = {"menu", "popup menu", "filler", "dialog", "panel", "grouping", "list box"}
_POPUP_LAYER = 5
_WIDEST_PADDING, _THIN_PADDING = 24, 6
_SHEET_SHARE = 0.9


async def mark_popovers(connection: AppConnection, level: list[AtspiElement]) -> None:
    """Mark the popovers, which only their layer tells from ordinary children."""
    asked = [e for e in level if e.role in _POPOVER_ROLES and e.extents and e.child_count]
    layers = await connection.ask([e.ref.call("Component", "GetLayer") for e in asked])
    for element, layer in zip(asked, layers, strict=True):
        if layer == _POPUP_LAYER:
            element.marks.add(State.POPUP)
            # A drop-down's popover calls itself a list, and holds the real one.
            element.role = "panel" if element.role == "list box" else element.role


def mark_sheets(level: list[AtspiElement]) -> None:
    """Mark libadwaita's dialogs as modal. Each is a sheet over all of its window."""
    for element in level:
        if element.role in {"dialog", "alert"} and State.POPUP not in element.marks:
            *_, top = element.lineage()
            box, window = element.extents, top.extents
            if box and window and box.area >= window.area * _SHEET_SHARE:
                element.marks.add(State.MODAL)


def unwrap(elements: list[AtspiElement]) -> None:
    """Leave a name to the control itself, where a menu button or a row around it has it too."""
    for element in elements:
        if element.role in {"push button", "check box", "switch"} and element.children:
            twins = {e.role for e in element.walk() if e is not element and e.name == element.name}
            if element.role == "push button":
                element.name = "" if "toggle button" in twins else element.name
            elif element.role in twins:
                element.role, element.name = "panel", ""
                element.states -= {"checkable", "checked"}


def name_spinners(elements: list[AtspiElement]) -> None:
    """Give GTK 4.8's spinners, which have only their class's name, the role and name of GTK 3's."""
    for element in elements:
        if element.name == "GtkSpinner" and element.role != "label":
            element.role, element.name = "animation", "Spinner"


def lost_padding(box: Rect, parent: AtspiElement) -> Point:
    """How far a box is off where GTK adds up positions without its parent's padding, as 4.18 does.

    That shows in a window that begins before its own corner, and in an only child that is at its
    parent's corner though a little smaller.
    """
    around = parent.extents
    if not around or not box.area:
        return Point(0, 0)
    if not parent.parent:
        return Point(max(-around.x, 0), max(-around.y, 0))
    across, down = around.width - box.width, around.height - box.height
    # With room to spare on one side alone, it is more likely short than padded.
    widest = _WIDEST_PADDING if min(across, down) else _THIN_PADDING
    is_inset = 0 <= min(across, down) <= max(across, down) <= 2 * widest
    if parent.child_count == 1 and box[:2] == around[:2] and is_inset:
        return Point(across // 2, down // 2)
    return Point(0, 0)
