"""Works out which of the compositor's nameless rectangles is which window, or leaves it open."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from deskhand.drivers.linux.wayland.window_source import Layer
from deskhand.tree.geometry import Rect

# The most that a compositor adds to an X11 window's frame: to resize it by, and as a shadow.
_WIDEST_BORDER, _WIDEST_SHADOW = 32, 80


def match(
    fits: Mapping[int, Collection[str]],
    layers: Sequence[Layer],
    earlier: Mapping[int, str],
    active: int | None,
) -> dict[int, str]:
    """Each window's layer, where only one can be it.

    `fits` has the layers of the right size for each window, `layers` are from the top down, and
    `earlier` is the last result: a window keeps its layer for life.
    """
    alive = {layer.key for layer in layers}
    known = {
        window: key
        for window, key in earlier.items()
        # It was a look-alike, if it does not fit and one that is no other window's does.
        if window in fits
        and key in alive
        and (key in fits[window] or set(fits[window]) <= set(earlier.values()))
    }
    while True:
        taken = set(known.values())
        free = {
            window: [layer for layer in layers if layer.key in keys and layer.key not in taken]
            for window, keys in fits.items()
            if window not in known
        }
        forced = {window: left[0].key for window, left in free.items() if len(left) == 1}
        claims = Counter(forced.values())
        found = {window: key for window, key in forced.items() if claims[key] == 1}
        if not found and active in free:
            # Of maximized windows, which lie exactly on one another, the active one is on top.
            shown = [layer for layer in free[active] if layer.shown]
            if len(free[active]) > 1 and len({layer.surface for layer in shown}) == 1:
                found = {active: shown[0].key}
        if not found:
            return known
        known |= found


def hugs(outer: Rect, inner: Rect, margin: int) -> bool:
    """Whether `outer` holds `inner`, with at most that much to spare on each side."""
    most = inner.grown(*[margin] * 4)
    return outer.union(inner) == outer and most.union(outer) == most


def frames(surface: Rect, frame: Rect) -> bool:
    """Whether a surface may be an X11 window's frame, with a border or an even shadow around it."""
    across, down = surface.width - frame.width, surface.height - frame.height
    is_even = across == down == 2 * (frame.x - surface.x)
    return hugs(surface, frame, _WIDEST_SHADOW if is_even else _WIDEST_BORDER)


def uncovered(area: Rect, covers: Sequence[Rect]) -> list[Rect]:
    """The parts of an area that none of the covers lies over."""
    parts = [area]
    for cover in covers:
        parts = [piece for part in parts for piece in part.without(cover)]
    return parts
