"""What is known of each toolkit, as data. docs/toolkits.md has the observations behind it."""

from dataclasses import dataclass, field

from deskhand.drivers.base import Quirks


@dataclass(frozen=True)
class Toolkit:
    quirks: Quirks = field(default_factory=Quirks)
    reports_showing: bool = True
    """GTK 4 leaves `showing` off its widgets, and gives hidden ones no area instead."""
    window_relative: bool = False
    """GTK 4 knows no screen coordinates, and places a popover as if it covered its parent."""
    misplaces_popups: bool = False
    """On Wayland, GTK reports a popup's size but not its place."""
    hides_modality: bool = False
    """Qt 5 tells only an X11 window manager that a dialog is modal."""
    names_are_classes: bool = False
    """GTK 4.8 names an unnamed widget after its class, and doubles some names."""
    pressed_means_on: bool = False
    """A GTK 4 toggle button is a plain button that stays `pressed`."""
    finds_text_at_point: bool = True
    """GTK 4.8 never answers GetOffsetAtPoint."""
    is_web: bool = False
    """Children are in reading order and may lie outside their parent; text embeds them."""
    hides_far_cells: bool = False
    """GTK 3 gives no position for a cell that is out of view, so rows are found by hit test."""
    embeds_foreign_panes: bool = False
    """LibreOffice's own widgets leave out the height of the GTK menu bar above them."""
    blocks_on_dialogs: bool = False
    """A call that runs a modal dialog blocks the connection it came by until the dialog closes."""
    focus_raises: bool = True
    """GTK 3 presents the window on GrabFocus, which takes the person's keyboard."""
    scrolls_by_pixels: bool = False
    """A scroll bar's value counts pixels."""
    counts_utf16: bool = False
    """Qt counts offsets in UTF-16 units, and GTK the length of inserted text in bytes."""
    reuses_paths: bool = False
    """Qt 5 gives the path of its newest object, once that is deleted, to the next one."""
    renews_tree_cells: bool = False
    """Qt 5 may make a new object for a tree's cell each time that it is asked for."""
    pointer_roles: frozenset[str] = frozenset()
    """Roles whose own action does less than a click, or something else."""
    keyed_roles: frozenset[str] = frozenset()
    """Roles in which inserted text would not reach the app as the user's edit."""


_ROWS = frozenset({"table cell", "list item", "tree item"})
# GTK 4 gives a control's bounds, and GTK 3 a tab's, without the padding that takes clicks too.
_GTK_PADDING = (18, 8)

GTK3 = Toolkit(
    Quirks(window_keys=True, window_clicks=True, window_wheel=True, click_margin=_GTK_PADDING),
    misplaces_popups=True,
    hides_far_cells=True,
    embeds_foreign_panes=True,
    blocks_on_dialogs=True,
    scrolls_by_pixels=True,
    pointer_roles=_ROWS - {"table cell"},
)
GTK4 = Toolkit(
    Quirks(press_seconds=0.25, click_margin=_GTK_PADDING),
    reports_showing=False,
    window_relative=True,
    misplaces_popups=True,
    names_are_classes=True,
    pressed_means_on=True,
    finds_text_at_point=False,
    scrolls_by_pixels=True,
)
QT = Toolkit(
    Quirks(window_keys=True, window_clicks=True, press_seconds=0.1),
    focus_raises=False,
    hides_modality=True,
    counts_utf16=True,
    reuses_paths=True,
    renews_tree_cells=True,
    # An item's Toggle deselects it and never makes it current; Press leaves a menu open.
    pointer_roles=_ROWS | {"menu item", "check menu item", "radio menu item"},
    keyed_roles=frozenset({"text", "password text", "spin button"}),
)
CHROMIUM = Toolkit(
    Quirks(
        window_keys=True,
        window_clicks=True,
        window_wheel=True,
        shortcuts_by_position=True,
        dialog_deaf_seconds=0.5,
        lag_seconds=0.6,
        is_browser=True,
    ),
    is_web=True,
    focus_raises=False,
)
GECKO = Toolkit(is_web=True)
OTHER = Toolkit()


def identify(name: str, version: str) -> Toolkit:
    name = name.lower()
    if name in {"gtk", "gail", "vcl"}:
        return GTK3 if name != "gtk" or version.startswith(("2.", "3.")) else GTK4
    return {"qt": QT, "chromium": CHROMIUM, "gecko": GECKO}.get(name, OTHER)
