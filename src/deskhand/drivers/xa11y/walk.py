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
# xa11y can only ask for all of an element's children, and a sheet has thousands of millions.
_ENDLESS = {"document spreadsheet"}
# GTK 3 puts what is hidden at the smallest 32-bit number.
_FARTHEST = 1 << 24


class Walk:
    """One read, level by level, so that a limit cuts the deepest parts."""

    def __init__(self, areas: Sequence[Rect], *, offscreen: bool) -> None:
        self.elements: dict[str, xa11y.Element] = {}
        self._areas = list(areas)
        self._offscreen = offscreen

    def run(self, tops: Sequence[xa11y.Element], progress: Callable[[], None]) -> list[RawElement]:
        deadline = time.monotonic() + LONGEST_SECONDS
        found = platform_quirks.mended([self._note(str(i), top) for i, top in enumerate(tops)], ())
        queue = deque(([top], False) for top in found)
        while queue:
            lineage, in_combo = queue.popleft()
            facts = lineage[-1]
            if facts.bounds and platform_quirks.floats(facts):
                self._areas.append(facts.bounds)
            if facts.role in _LEAVES or not (in_combo or self._may_show(facts)):
                continue
            room = MOST_ELEMENTS - len(self.elements)
            too_far = facts.path.count("/") >= DEEPEST or facts.native_role in _ENDLESS
            if too_far or room <= 0 or time.monotonic() > deadline:
                facts.is_cut = True
                continue
            children = _children(self.elements[facts.path])
            progress()
            facts.is_cut = len(children) > room
            numbered = enumerate(children[:room])
            noted = [self._note(f"{facts.path}/{i}", child) for i, child in numbered]
            facts.children = platform_quirks.mended(noted, lineage)
            # A closed drop-down may tell its value only by which of its hidden options is selected.
            hidden_list = facts.role == "combo_box" and not facts.value.strip("\ufffc")
            queue += (([*lineage, child], hidden_list) for child in facts.children)
        return found

    def _note(self, path: str, element: xa11y.Element) -> RawElement:
        self.elements[path] = element
        return describe(path, element)

    def _may_show(self, facts: RawElement) -> bool:
        if platform_quirks.holds_rows(facts):
            return True
        if not facts.bounds:
            return "visible" in facts.flags and facts.role not in {"menu", "menu_item"}
        if self._offscreen and facts.role in {"table_row", "list_item", "tree_item", "table_cell"}:
            return True
        is_in_view = facts.role in {"menu_bar", "menu_item"} or any(
            area.overlap(facts.bounds) for area in self._areas
        )
        # A wrapper of no height may hold things that show.
        return "visible" in facts.flags and (is_in_view or self._offscreen or not facts.bounds.area)


def describe(path: str, element: xa11y.Element) -> RawElement:
    box, low, high = element.bounds, element.min_value, element.max_value
    is_placed = box and max(abs(box.x), abs(box.y)) < _FARTHEST
    return RawElement(
        path,
        element.role,
        element.name or "",
        element.value or "",
        element.description or "",
        element.numeric_value,
        (low, high) if low is not None and high is not None and low < high else None,
        tuple(element.actions),
        Rect(box.x, box.y, box.width, box.height) if box and is_placed else None,
        frozenset(flag for flag in _FLAGS if getattr(element, flag)),
        element.checked,
        element.expanded,
        element.raw,
    )


def _children(element: xa11y.Element) -> list[xa11y.Element]:
    try:
        return element.children()
    except xa11y.AccessibilityNotEnabledError:
        # Chromium's popups are empty windows.
        return []
