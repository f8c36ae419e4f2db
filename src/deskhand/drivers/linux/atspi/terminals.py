"""Reads a terminal's scrollback. A terminal tells only of the rows that are in view."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, Ref
from deskhand.drivers.linux.atspi.scroll_bars import bar_of, values_of
from deskhand.waiting import poll_until, uncancellable

_LINE = 3
_MOST_ROWS = 50_000
# Nothing else tells a view that is still to be drawn from one that looks the same.
_DRAWING_SECONDS, _POLL_SECONDS = 0.3, 0.005


async def scrollback(connection: AppConnection, terminal: AtspiElement) -> str | None:
    """The text of each screenful from the top. The view is put back where it was."""
    ref, holder = terminal.ref, terminal.parent
    if not (holder and terminal.extents):
        return None
    shown = await _text(connection, ref)
    if not (bar := await bar_of(connection, holder.ref, vertical=True)):
        return shown if holder.role == "scroll pane" or holder.child_count > 1 else None
    low, start, high = await values_of(connection, bar)
    unit, box = await connection.ask(
        [
            bar.get("Value", "MinimumIncrement"),
            ref.call("Text", "GetCharacterExtents", "iu", 0, SCREEN_COORDINATES),
        ]
    )
    if not (unit and box and box[3] > 0) or (high - low) / unit > _MOST_ROWS:
        return None
    rows, above = terminal.extents.height // box[3], round((high - low) / unit)
    parts, place = [], start

    async def has_changed() -> bool:
        nonlocal shown
        last, shown = shown, await _text(connection, ref)
        return shown != last

    try:
        for row in range(0, above + rows, rows):
            if (wanted := low + min(row, above) * unit) != place:
                await connection.write(bar.set_number(place := wanted))
                await poll_until(has_changed, _DRAWING_SECONDS, _POLL_SECONDS)
            # The last screenful begins with some rows of the one before.
            parts.append(shown[await _after_rows(connection, ref, max(row - above, 0)) :])
    finally:
        await uncancellable(connection.write(bar.set_number(start)))
    # Output that came meanwhile has moved the rows.
    is_steady = (await values_of(connection, bar))[::2] == [low, high]
    return "".join(parts) if is_steady else None


async def _text(connection: AppConnection, ref: Ref) -> str:
    return await connection.one(ref.call("Text", "GetText", "ii", 0, -1)) or ""


async def _after_rows(connection: AppConnection, ref: Ref, count: int) -> int:
    """The offset after some rows. A long line takes several, with no line break between them."""
    offset = 0
    for _ in range(count):
        row = await connection.one(ref.call("Text", "GetStringAtOffset", "iu", offset, _LINE))
        offset = max(row[2] if row else 0, offset + 1)
    return offset
