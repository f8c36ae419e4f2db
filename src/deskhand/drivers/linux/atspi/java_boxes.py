"""Corrects the boxes that Java counts from an object's parent in the tree."""

from collections.abc import Sequence

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.tree.geometry import Rect

_WIDEST_BORDERS = 16


def mend_menu_entries(elements: list[AtspiElement], popups: Sequence[Window]) -> None:
    """Move each entry from beside its menu's title into its popup. With none, it has no box.

    `elements` has each parent before its children.
    """
    boxes = [e.extents for e in elements if e.role == "popup menu" and e.extents]
    boxes += [popup.bounds for popup in popups]
    for menu in (e for e in elements if e.role == "menu"):
        title, entries = menu.extents, [e.extents for e in menu.children if e.extents]
        popup = _popup_around(title, entries, boxes) if title and entries else None
        for entry in menu.children:
            if title and popup and entry.extents:
                entry.extents = entry.extents.moved(popup.x - title.x, popup.y - title.y)
            else:
                entry.extents = None


def _popup_around(title: Rect, entries: list[Rect], boxes: list[Rect]) -> Rect | None:
    """The box that is of the entries' size, and beside their menu's title."""
    width = max(entry.right for entry in entries) - title.x
    height = max(entry.bottom for entry in entries) - title.y
    fitting = (
        box
        for box in boxes
        if 0 <= box.width - width <= _WIDEST_BORDERS
        and 0 <= box.height - height <= _WIDEST_BORDERS
        and not box.holds(title.centre)
    )
    return min(fitting, key=lambda box: abs(box.x - title.x) + abs(box.y - title.y), default=None)


def on_its_page(content: Rect, tab: AtspiElement) -> Rect:
    """The box of what a tab shows, which Java counts from the tab and not from its group."""
    group = tab.parent.extents if tab.parent else None
    if not (group and tab.extents):
        return content
    return content.moved(group.x - tab.extents.x, group.y - tab.extents.y)
