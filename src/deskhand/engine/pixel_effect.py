"""Credits an action with a change of pixels in a blind region, where the tree shows none."""

import time
from collections.abc import Callable, Sequence

from deskhand.drivers.base import Window
from deskhand.engine.context import Context
from deskhand.engine.noise import CAROUSEL_SECONDS, CLOCK_SECONDS
from deskhand.engine.outcome import Conclusion, by_chance, confirmed
from deskhand.engine.pixel_noise import blind_changes
from deskhand.engine.snapshot import Snapshot
from deskhand.sight.changes import CELL, around
from deskhand.sight.regions import own
from deskhand.tree.geometry import Point, Rect
from deskhand.waiting import poll_until

_NEAR = 64
_POLL_SECONDS = 0.1
# An animation that the action has begun is over by then.
_STILL_SECONDS = 0.15


async def conclude(
    context: Context, baseline: Snapshot, path: Sequence[Point], began: float
) -> Conclusion | None:
    """Where the window has changed. Only a change near `path`, the pointer's, is confirmed."""
    observer, after = context.observer, context.latest
    noise, elsewhere = observer.pixel_noise, None
    for window, changed in blind_changes(baseline, after, counts_lines=len(path) > 1):
        reach = (
            Rect(*path[0], 1, 1).union(*(Rect(*point, 1, 1) for point in path)) if path else None
        )
        reach = reach and own(reach, window).grown(*[_NEAR] * 4)
        cells = {cell for cell in changed if not noise.is_restless(window, cell)}
        near = {cell for cell in cells if reach and reach.overlap(Rect(*cell, CELL, CELL))}
        if not cells:
            continue
        if not near:
            elsewhere = elsewhere or _redrawn(window, cells, by_chance)
            continue
        was_still = all(noise.stillness(window, cell, began) >= CLOCK_SECONDS for cell in near)
        seconds = _STILL_SECONDS if was_still else CLOCK_SECONDS
        if still := await _still(context, window, near, seconds):
            noise.credit(window, still)
            return _redrawn(window, still, confirmed)
    return elsewhere


def _redrawn(
    window: Window, cells: set[Point], concluded: Callable[[str], Conclusion]
) -> Conclusion:
    box = around(cells).overlap(own(window.bounds, window))
    assert box
    said = concluded(f"the window changed in {box.width}x{box.height} pixels at {box.x},{box.y}")
    return said._replace(redrawn=box.moved(*window.bounds.origin))


async def _still(context: Context, window: Window, cells: set[Point], seconds: float) -> set[Point]:
    """Those of some squares that keep still for long enough to be no clock and no animation."""
    observer = context.observer
    observer.noise.is_acting = False
    until = time.monotonic() + seconds

    def left() -> set[Point]:
        return {cell for cell in cells if not observer.pixel_noise.is_restless(window, cell)}

    async def is_over() -> bool:
        is_late = time.monotonic() >= until
        await observer.snapshot()
        return is_late or not left()

    await poll_until(is_over, CAROUSEL_SECONDS * 2, _POLL_SECONDS)
    return left()
