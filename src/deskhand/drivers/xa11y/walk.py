"""Reads an app through xa11y, within limits. It runs in the worker."""

import time
from collections import deque
from collections.abc import Callable, Sequence

import xa11y

from deskhand.drivers.xa11y import platform_quirks
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.tree.geometry import Rect

MOST_ELEMENTS = 5000
DEEPEST = 64
LONGEST_SECONDS = 10.0
_FLAGS = ("enabled", "visible", "focused", "focusable", "active", "selected", "editable", "modal")
_LEAVES = {"scroll_bar", "separator", "slider", "progress_bar", "text_field", "text_area"}
_ROW_PARTS = {"table_row", "list_item", "tree_item", "table_cell"}
# xa11y can only ask for all of an element's children, and a sheet has thousands of millions.
_ENDLESS = {"document spreadsheet"}
# GTK 3 puts what is hidden at the smallest 32-bit number.
_FARTHEST = 1 << 24

ValueAt = Callable[[str, Rect], tuple[object, bool] | None]
"""Given a Mac's role and a box, gives that element's value, and whether it can be set."""


class Walk:
    """One read, level by level, so that a limit cuts the deepest parts."""

    def __init__(self, areas: Sequence[Rect], value_at: ValueAt, *, offscreen: bool) -> None:
        self._value_at = value_at
        self.elements: dict[str, xa11y.Element] = {}
        self._areas = list(areas)
        self._offscreen = offscreen

    def run(self, tops: Sequence[xa11y.Element], progress: Callable[[], None]) -> list[RawElement]:
        deadline = time.monotonic() + LONGEST_SECONDS
        found = platform_quirks.mended([self._note(str(i), top) for i, top in enumerate(tops)], ())
        queue = deque(([top], False) for top in found)
        while queue:
            lineage, in_combo = queue.popleft()
            element = lineage[-1]
            if element.bounds and platform_quirks.floats(element):
                self._areas.append(element.bounds)
            if element.role in _LEAVES or not (in_combo or self._may_show(element)):
                continue
            room = MOST_ELEMENTS - len(self.elements)
            too_far = element.path.count("/") >= DEEPEST or element.native_role in _ENDLESS
            if too_far or room <= 0 or time.monotonic() > deadline:
                element.is_cut = True
                continue
            children = _children(self.elements[element.path])
            progress()
            element.is_cut = len(children) > room
            numbered = enumerate(children[:room])
            noted = [self._note(f"{element.path}/{i}", child) for i, child in numbered]
            element.children = platform_quirks.mended(noted, lineage)
            # A closed drop-down may tell its value only by which of its hidden options is selected.
            hidden_list = element.role == "combo_box" and not element.value.strip("\ufffc")
            queue += (([*lineage, child], hidden_list) for child in element.children)
        return found

    def _note(self, path: str, live: xa11y.Element) -> RawElement:
        self.elements[path] = live
        return describe(path, live, self._value_at)

    def _may_show(self, element: RawElement) -> bool:
        if platform_quirks.holds_rows(element):
            return True
        if not element.bounds:
            return "visible" in element.flags and element.role not in {"menu", "menu_item"}
        if self._offscreen and element.role in _ROW_PARTS:
            return True
        is_in_view = element.role in {"menu_bar", "menu_item"} or any(
            area.overlap(element.bounds) for area in self._areas
        )
        # A wrapper of no height may hold things that show.
        return "visible" in element.flags and (
            is_in_view or self._offscreen or not element.bounds.area
        )


def describe(path: str, live: xa11y.Element, value_at: ValueAt) -> RawElement:
    box, low, high = live.bounds, live.min_value, live.max_value
    is_placed = box and max(abs(box.x), abs(box.y)) < _FARTHEST
    element = RawElement(
        path,
        live.role,
        live.name or "",
        live.value or "",
        live.description or "",
        live.numeric_value,
        (low, high) if low is not None and high is not None and low < high else None,
        tuple(live.actions),
        Rect(box.x, box.y, box.width, box.height) if box and is_placed else None,
        frozenset(flag for flag in _FLAGS if getattr(live, flag)),
        live.checked,
        live.expanded,
        live.raw,
        live.stable_id or "",
    )
    if element.bounds and platform_quirks.needs_its_value(element):
        if told := value_at(element.native_role, element.bounds):
            platform_quirks.complete(element, told[0], is_settable=told[1])
    return element


def _children(live: xa11y.Element) -> list[xa11y.Element]:
    try:
        return live.children()
    except xa11y.AccessibilityNotEnabledError:
        # Chromium's popups are empty windows.
        return []
