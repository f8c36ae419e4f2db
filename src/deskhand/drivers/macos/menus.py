"""An app's menu bar and open context menus, in the shape of xa11y's elements.

xa11y has the menu bar only of the app in front, no context menu and no item's tick.
"""

from collections.abc import Sequence
from typing import Any

import ApplicationServices as AX
import xa11y

from deskhand.drivers.macos import elements
from deskhand.drivers.macos.elements import get
from deskhand.drivers.macos.native import pooled
from deskhand.tree.geometry import Rect

_ROLES = {
    "AXMenuBar": "menu_bar",
    "AXMenuBarItem": "menu_item",
    "AXMenu": "menu",
    "AXMenuItem": "menu_item",
}
_ACTIONS = {"press": "AXPress", "scroll_to_visible": "AXScrollToVisible"}
_DEEPEST = 32


class MenuPart:
    """A menu bar, a menu or an item, which passes for an element of xa11y's."""

    value = description = numeric_value = min_value = max_value = expanded = stable_id = None
    focused = focusable = active = editable = modal = False
    visible = True

    def __init__(self, element: Any) -> None:
        self._element = element
        native_role = str(get(element, "AXRole") or "")
        self.raw = {"ax_role": native_role}
        self.role = _ROLES.get(native_role, "group")
        self.name = str(get(element, "AXTitle") or "")
        self.bounds = elements.bounds(element)
        is_item = self.role == "menu_item"
        # A separator is an item with no title.
        self.actions = ["press"] if is_item and self.name else []
        self.enabled = not is_item or bool(get(element, "AXEnabled"))
        self.selected = is_item and bool(get(element, "AXSelected"))
        mark = get(element, "AXMenuItemMarkChar") if native_role == "AXMenuItem" else None
        self.checked = ("mixed" if mark == "-" else "on") if mark else None

    @pooled
    def children(self) -> list["MenuPart"]:
        inside = list(get(self._element, "AXChildren") or ())
        # The first is the Apple menu, which is the system's and can shut the Mac down.
        return [MenuPart(child) for child in inside[self.role == "menu_bar" :]]

    @pooled
    def perform_action(self, action: str) -> None:
        if action not in _ACTIONS:
            raise xa11y.ActionNotSupportedError(action)
        error = AX.AXUIElementPerformAction(self._element, _ACTIONS[action])
        # A press that opens a dialog is answered only once that has closed.
        if error and error != AX.kAXErrorCannotComplete:
            raise xa11y.ActionNotSupportedError(f"{action} failed with {error}")


@pooled
def of_app(pid: int, windows: Sequence[Rect]) -> list[MenuPart]:
    app = elements.application(pid)
    found = [get(app, "AXMenuBar")]
    for window in windows:
        _, hit = AX.AXUIElementCopyElementAtPosition(app, *window.centre, None)
        if (menu := _outermost_menu(hit)) not in found:
            found.append(menu)
    return [MenuPart(element) for element in found if element is not None]


def _outermost_menu(element: Any) -> Any:
    """The outermost menu that holds an element. For a part of the menu bar, the bar."""
    outermost = None
    for _ in range(_DEEPEST):
        if element is None or get(element, "AXRole") not in _ROLES:
            break
        outermost, element = element, get(element, "AXParent")
    return outermost
