"""Which of the window server's surfaces are windows, menus, or nothing that a person sees."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from deskhand.drivers.base import Window
from deskhand.tree.geometry import Rect

DOCK_LEVEL, MENU_LEVEL = 20, 101
CURSOR_LEVEL = 1499
"""The cursor's level, just under VoiceOver's. Each Deskhand knows the others' cursors by it."""
# These keep a see-through window over a whole display, and draw their small parts on it.
_VEILERS = {
    "com.apple.dock",
    "com.apple.notificationcenterui",
    "com.apple.screencaptureui",
    "com.apple.WindowManager",
}


class Surface(NamedTuple):
    """An entry in the window server's list."""

    handle: int
    pid: int
    owner: str
    bundle_id: str
    title: str
    bounds: Rect
    level: int
    alpha: float

    @property
    def is_seen(self) -> bool:
        is_drawn = self.alpha > 0 and min(self.bounds.width, self.bounds.height) > 1
        # The window server's own are the pointer, the menu bar's backdrop and the like.
        return is_drawn and self.level != CURSOR_LEVEL and self.owner != "Window Server"

    @property
    def is_ordinary(self) -> bool:
        return 0 <= self.level < DOCK_LEVEL

    def is_veil(self, displays: Collection[Rect]) -> bool:
        return self.bundle_id in _VEILERS and self.bounds in displays

    def window(self, *, popup: bool = False, minimized: bool = False) -> Window:
        return Window(
            *(self.handle, self.pid, self.title, self.bounds, self.bounds, self.bounds, self.owner),
            popup=popup,
            minimized=minimized,
            bundle_id=self.bundle_id,
        )


class WindowListing(NamedTuple):
    """An app's answer to which its windows are."""

    listed: frozenset[int]
    on_screen: frozenset[int]
    """Its surfaces when it was asked. Nothing is known of one that came later."""


NO_LISTING = WindowListing(frozenset(), frozenset())


def lies_on(surface: Surface, surfaces: Sequence[Surface]) -> list[Surface]:
    """The ordinary surfaces of the same app that are under it, from the top down."""
    if not surface.is_ordinary:
        return []
    below = surfaces[surfaces.index(surface) + 1 :]
    own = (other for other in below if other.pid == surface.pid and other.is_ordinary)
    return [other for other in own if other.bounds.overlap(surface.bounds)]


def parent(surface: Surface, surfaces: Sequence[Surface], listing: WindowListing) -> Surface | None:
    """The window that holds a sheet or a popover, in the tree and in a capture."""
    if surface.handle in listing.listed or surface.handle not in listing.on_screen:
        return None
    return next((s for s in lies_on(surface, surfaces) if s.handle in listing.listed), None)


def windows_of_app(surfaces: Sequence[Surface], listing: WindowListing) -> list[Window]:
    """An app's windows and open menus, without its icon in the menu bar or its tool tips."""
    return [
        surface.window(popup=surface.level == MENU_LEVEL)
        for surface in surfaces
        if surface.level == MENU_LEVEL
        or surface.handle in listing.listed
        or (surface.is_ordinary and not parent(surface, surfaces, listing))
    ]


def layers(surfaces: Sequence[Surface], listings: dict[int, WindowListing]) -> list[Window]:
    """Each surface as a window. A sheet follows its own, so a point on both is the window's."""
    parents = {s: parent(s, surfaces, listings.get(s.pid, NO_LISTING)) for s in surfaces}
    in_order = sorted(surfaces, key=lambda s: (surfaces.index(parents[s] or s), bool(parents[s])))
    return [s.window(popup=bool(parents[s]) or not s.is_ordinary) for s in in_order]
