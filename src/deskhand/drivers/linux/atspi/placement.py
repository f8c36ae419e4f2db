"""Pairs an app's top-level objects with its windows, and puts their bounds in screen pixels."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi import wayland_placement
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.drivers.linux.atspi.walk import MENUS
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

# How far two sizes may differ, in pixels, and still be of one window.
_SAME_SIZE = 24


class Placement(NamedTuple):
    """The scale and offset from the toolkit's coordinates to the screen's."""

    scale: float = 1
    dx: float = 0
    dy: float = 0

    def __call__(self, rect: Rect) -> Rect:
        x, y, width, height = (side * self.scale for side in rect)
        return Rect(round(x + self.dx), round(y + self.dy), round(width), round(height))


class Fit(NamedTuple):
    """How well a top-level object matches a window, and the placement if it is that window's."""

    size_error: float
    place_error: float
    placement: Placement


def pair(
    tops: list[AtspiElement], windows: Sequence[Window], toolkit: Toolkit
) -> dict[AtspiElement, tuple[Window, Placement]]:
    """Each top-level object's window. Nothing links them, so title, size and position decide."""
    ranked = []
    for top, window in itertools.product(tops, windows):
        if top.extents and top.extents.area and top.role != "tool tip":
            if not isinstance(window, wayland_placement.WaylandWindow):
                fit = _fit(top.extents, window, toolkit)
            elif not window.popup:
                # Twins are told apart by the focus, and else by the order in which they opened.
                rank = (("active" in top.states) != window.focused) * 2**40 + window.handle
                fit = Fit(wayland_placement.size_error(top.extents, window), rank, Placement())
            else:
                continue
            same_title = bool(top.name) and top.name == window.title and not window.popup
            alone = len(tops) == len(windows) == 1
            if same_title or alone or fit.size_error <= _SAME_SIZE:
                ranked.append(((not same_title, *fit[:2]), top, window, fit.placement))
    pairs: dict[AtspiElement, tuple[Window, Placement]] = {}
    for _, top, window, placement in sorted(ranked, key=lambda entry: entry[0]):
        if top not in pairs and all(window is not taken for taken, _ in pairs.values()):
            pairs[top] = window, placement
    return pairs


def _fit(extents: Rect, window: Window, toolkit: Toolkit) -> Fit:
    """The best match of a box to a window.

    Toolkits measure a window with or without its frame and shadow, in scaled pixels or not.
    """
    fits = []
    steps = 1 if toolkit.window_relative else 20
    for rect in (window.bounds, window.surface, window.frame)[
        : 1 if toolkit.window_relative else 3
    ]:
        scale = max(round(rect.width / extents.width * steps) / steps, 1)
        spare_x, spare_y = rect.width - extents.width * scale, rect.height - extents.height * scale
        error = abs(spare_x) + abs(spare_y)
        dx, dy = rect.x - extents.x * scale, rect.y - extents.y * scale
        if toolkit.window_relative:
            # What is left over is a border that the toolkit draws all round.
            fits.append(Fit(error, 0, Placement(scale, dx + spare_x / 2, dy + spare_y / 2)))
        elif error <= 4 * scale:
            fits.append(Fit(0, abs(dx) + abs(dy), Placement(scale, dx, dy)))
        else:
            fits.append(Fit(error, abs(dx) + abs(dy), Placement()))
    return min(fits)


def place(
    top: AtspiElement, placement: Placement, popups: Sequence[Window], toolkit: Toolkit
) -> None:
    """Give every element its visible bounds, and mark those that are drawn in a popup."""
    stack = [(top, placement)]
    while stack:
        element, placement = stack.pop()
        if State.POPUP in element.marks and element.parent and toolkit.window_relative:
            placement = _popover_placement(element, placement, popups)
        if element.role == "document web" and _is_in_pixels(element, top, placement):
            placement = Placement()
        _bound(element, placement)
        if element.parent and not toolkit.window_relative:
            _mark_popup(element, popups)
        stack.extend((child, placement) for child in element.children)


def measure(top: AtspiElement, placement: Placement | None) -> None:
    """Give a part of a Wayland window its visible bounds, or none if its place is unknown."""
    stack = [(top, placement)]
    while stack:
        element, placement = stack.pop()
        if placement and element.role == "document web":
            placement = _page_placement(element, placement)
        _bound(element, placement)
        stack.extend((child, placement) for child in element.children)


def _bound(element: AtspiElement, placement: Placement | None) -> None:
    if (extents := element.extents) and extents.area:
        if element.clip and State.OFFSCREEN not in element.marks:
            extents = extents.overlap(element.clip) or extents
        element.bounds = placement(extents) if placement else None


def _page_placement(page: AtspiElement, outer: Placement) -> Placement:
    """A page's placement. On a scaled output Chromium measures it in pixels, its view in units."""
    holder = page.parent
    if not (holder and holder.bounds and page.extents and page.extents.area):
        return outer
    if holder.role in {"internal frame", "embedded"}:
        return outer
    scale = holder.bounds.width / page.extents.width
    if scale > outer.scale * 0.95:
        return outer
    x, y = holder.bounds[:2]
    return Placement(scale, x - page.extents.x * scale, y - page.extents.y * scale)


def _is_in_pixels(page: AtspiElement, top: AtspiElement, placement: Placement) -> bool:
    """Whether Chromium measures this page in real pixels, though its frame is in scaled units."""
    holder = page.parent or top
    if placement.scale == 1 or not (page.extents and holder.extents):
        return False
    return page.extents.width > holder.extents.width * (1 + placement.scale) / 2


def _popover_placement(
    popover: AtspiElement, outer: Placement, popups: Sequence[Window]
) -> Placement:
    """A popover's placement. GTK 4.8 reports it as if its window began at its parent's corner."""
    anchor = popover.parent.extents if popover.parent else None
    if not (anchor and popover.extents):
        return outer
    size = outer(popover.extents)
    window = min(
        popups,
        key=lambda w: abs(w.surface.width - size.width) + abs(w.surface.height - size.height),
    )
    scale, surface = outer.scale, window.surface
    from_corner = Placement(scale, surface.x - anchor.x * scale, surface.y - anchor.y * scale)
    if surface.union(from_corner(popover.extents)) == surface:
        return from_corner
    x, y = popover.extents.centre
    return Placement(scale, surface.centre.x - x * scale, surface.centre.y - y * scale)


def _mark_popup(element: AtspiElement, popups: Sequence[Window]) -> None:
    parent = element.parent
    if not (parent and element.bounds):
        return
    is_entry = parent.role in MENUS and element.role not in MENUS - {"menu"}
    is_list = parent.role == "combo box" and element.role == "list"
    if (is_entry or is_list) and any(popup.surface.overlap(element.bounds) for popup in popups):
        element.marks.add(State.POPUP)
