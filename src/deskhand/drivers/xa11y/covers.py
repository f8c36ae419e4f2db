"""Finds what an app may have drawn over one of its own elements. xa11y has no hit test."""

from collections.abc import Mapping

from deskhand.drivers.base import Cover
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.tree.geometry import Point

# The children of these lie side by side, whatever boxes they claim.
_TILED = {"table", "table_row", "list", "tab_group", "menu_bar", "toolbar", "split_group"}
# What hangs under these is drawn over all else.
_OPENERS = {"menu", "menu_item", "combo_box"}
_HARMLESS = {"menu", "menu_item", "scroll_bar", "separator", "tooltip"}
# Windows lists a strip of tabs beside its pages, and a document's windows from the top down.
_MAY_LIE_BEHIND = {"tab_group", "window"}


def cover_at(
    by_path: Mapping[str, RawElement], keys: Mapping[str, str], element: RawElement, point: Point
) -> Cover | None:
    """The last layer that comes after an element and holds the point. `keys` goes by path.

    The order says only what is likely to be on top, so it is sure only of a sheet with words.
    """
    layers, holder = [], element
    while parent := by_path.get(holder.path.rpartition("/")[0]):
        if parent.role in _OPENERS:
            return None
        if holder not in parent.children:
            break
        if parent.role not in _TILED:
            later = parent.children[parent.children.index(holder) + 1 :]
            layers += [found for other in later if (found := _layer_in(other, point))]
        holder = parent
    if not layers:
        return None
    layer = layers[-1]
    parts = frozenset(keys[part.path] for part in layer.walk() if part.path in keys)
    is_large = layer.bounds and element.bounds and layer.bounds.area > element.bounds.area * 4
    is_worded = any(part.name for child in layer.children for part in child.walk())
    may_lie_behind = layer.role in _MAY_LIE_BEHIND and not layer.native_role
    return Cover(parts, is_sure=bool(is_large and is_worded and not may_lie_behind))


def _layer_in(element: RawElement, point: Point) -> RawElement | None:
    """The outermost part of an element that lies on a point. It may lie outside its parent."""
    if element.role in _HARMLESS or "visible" not in element.flags:
        return None
    if element.bounds and element.bounds.holds(point):
        # Windows lists the frame around a group of controls beside them.
        return element if element.children or element.role != "group" else None
    return next(filter(None, (_layer_in(child, point) for child in element.children)), None)
