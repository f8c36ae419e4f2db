"""The `screenshot` step, which compares a window or an element with a stored picture."""

import asyncio
import io
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from deskhand.errors import BadFile, NotReady, shown_path
from deskhand.files import write_atomically
from deskhand.judge.base import Kind
from deskhand.steps import likeness, pictures
from deskhand.steps.parsing import check_baseline_name
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import Status, StepResult
from deskhand.steps.step import Step
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_MATCH_SECONDS = 3.0
_MATCHES_NEEDED = 3
# Longer than a caret's blink.
_STEADY_SECONDS = 1.3
_POLL_SECONDS = 0.08
_MASK = (255, 0, 255)


class Baselines(NamedTuple):
    """Where a spec's pictures are kept, and whether this run writes them."""

    folder: Path
    updates: bool = False


class _Frame(NamedTuple):
    """One picture of a step's target."""

    image: Image.Image
    field: Rect | None
    """Where the field that has the focus is in it."""


async def compare(resolver: Resolver, step: Step, baselines: Baselines, seconds: float) -> None:
    check_baseline_name(step.value)
    result, file = resolver.result, baselines.folder / f"{step.value}.png"
    expected, name = _read(file), shown_path(file)
    patience = step.timeout_ms / 1000 if step.timeout_ms else _MATCH_SECONDS
    if baselines.updates:
        actual = await _steady(_frames(resolver, step, seconds, patience + _STEADY_SECONDS))
        is_new = not (expected and likeness.are_alike(expected, actual))
        if is_new:
            write_atomically(file, _png(actual))
        result.details = [f"wrote {name}" if is_new else f"matches {name}"]
        return
    matches, last, keeps_still = 0, None, True
    async for frame in _frames(resolver, step, seconds, patience if expected else 0):
        if expected is not None and await asyncio.to_thread(
            likeness.are_alike, expected, frame.image
        ):
            if (matches := matches + 1) == _MATCHES_NEEDED:
                result.details = [f"matches {name}"]
                return
            keeps_still = False
            continue
        if not (expected and likeness.differ_by_a_caret_at_most(expected, frame.image)):
            matches = 0
        last, keeps_still = frame, keeps_still and (not last or last.image == frame.image)
    assert last
    # A caret stops blinking after some seconds, and in some apps it never starts.
    is_steady = keeps_still and patience >= _STEADY_SECONDS
    if expected and is_steady and likeness.has_only_a_caret_more(expected, *last):
        result.details = [f"matches {name}, but for the caret"]
        return
    _fail(result, name, expected, last.image)


def _read(file: Path) -> Image.Image | None:
    try:
        with Image.open(file, formats=["PNG"]) as image:
            return image.convert("RGB")
    except FileNotFoundError:
        return None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise BadFile(file, None, "this baseline is damaged. Restore it, or delete it.") from None


async def _frames(
    resolver: Resolver, step: Step, target_seconds: float, seconds: float
) -> AsyncIterator[_Frame]:
    """Pictures of the step's target, with its masks painted over, until the time is up."""
    await resolver.session.request_capture()
    words = (step.within, *step.targets)
    region, *masks = [
        (await resolver.find(text, Kind.REGION, target_seconds)).node if text else None
        for text in words
    ]
    resolver.result.targets = [region] if region else []
    deadline, count = time.monotonic() + seconds, 0
    while count < _MATCHES_NEEDED or time.monotonic() < deadline:
        await resolver.session.outdate_snapshot(resolver.acting)
        now = await resolver.snapshot()
        shot = await pictures.picture_of(resolver, now, region, for_points=False)
        image = Image.open(io.BytesIO(shot.png)).convert("RGB")
        shown = (now.tree.by_key.get(mask.key) for mask in masks if mask)
        for box in (shot.in_pixels(node.bounds) for node in shown if node and node.bounds):
            image.paste(_MASK, (box.x, box.y, box.right, box.bottom))
        focus = now.tree.focus
        is_edited = focus and State.EDITABLE in focus.states
        yield _Frame(image, shot.box_of(focus, now) if focus and is_edited else None)
        count += 1
        await asyncio.sleep(_POLL_SECONDS)


async def _steady(frames: AsyncIterator[_Frame]) -> Image.Image:
    """The picture once it keeps still, in the moment when its caret is not drawn."""
    plainest, since = None, 0.0
    async for frame, _ in frames:
        if not (plainest and likeness.differ_by_a_caret_at_most(plainest, frame)):
            plainest, since = frame, time.monotonic()
        elif frame != plainest:
            plainest = min(frame, plainest, key=likeness.ink)
        if time.monotonic() - since >= _STEADY_SECONDS:
            return plainest
    raise NotReady("The picture keeps changing, so no baseline was written. Mask what moves.")


def _fail(result: StepResult, name: str, expected: Image.Image | None, actual: Image.Image) -> None:
    shown = {"expected": expected, "actual": actual}
    if not expected:
        why = f"there is no baseline {name}. Write it with --update-baselines, and look at it"
    elif expected.size != actual.size:
        why = "{} is {}x{} pixels, but the picture is {}x{}".format(
            name, *expected.size, *actual.size
        )
    else:
        mask = likeness.differences(expected, actual)
        shown["difference"] = likeness.highlighted(actual, mask)
        why = f"{mask.histogram()[255]:,} pixels differ from {name}"
    result.status, result.details = Status.FAIL, [why]
    result.comparison = {title: _png(image) for title, image in shown.items() if image}


def _png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
