"""Credits an action with a change of pixels in a blind region, where the tree shows none."""

import time
from collections.abc import Sequence

from deskhand.drivers.base import Window
from deskhand.engine.context import Context
from deskhand.engine.noise import CAROUSEL_SECONDS, CLOCK_SECONDS
from deskhand.engine.outcome import Conclusion, Effect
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
    """Where the window has changed. `path` is where the pointer pressed, or dragged along."""
    observer, after = context.observer, context.latest
    noise = observer.pixel_noise
    for window, changed in blind_changes(baseline, after, counts_lines=len(path) > 1):
        reach = (
            Rect(*path[0], 1, 1).union(*(Rect(*point, 1, 1) for point in path)) if path else None
        )
        reach = reach and own(reach, window).grown(*[_NEAR] * 4)
        cells = {cell for cell in changed if not noise.is_restless(window, cell)}
        near = {cell for cell in cells if reach and reach.overlap(Rect(*cell, CELL, CELL))}
        if not cells:
            continue
        proof = CLOCK_SECONDS if near else CAROUSEL_SECONDS
        was_still = all(noise.stillness(window, cell, began) >= proof for cell in near or cells)
        if still := await _still(
            context, window, near or cells, _STILL_SECONDS if was_still else proof
        ):
            noise.credit(window, still)
            box = around(still).overlap(own(window.bounds, window))
            assert box
            where = f"{box.width}x{box.height} pixels at {box.x},{box.y}"
            shown = box.moved(*window.bounds.origin)
            return Conclusion(Effect.CONFIRMED, f"the window changed in {where}", shown)
    return None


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
