"""Scrolls without the pointer: by a named action, or by a scroll bar's value."""

from deskhand.drivers.base import Direction
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref, role_name, state_names

_ANYWHERE = 6
# A page keeps a little of the last one in view, as a person's Page Down does.
_PAGE = 0.9
_MOST_ACTIONS = 12


async def scroll(
    connection: AppConnection, element: AtspiElement, direction: Direction, pages: float
) -> bool:
    """Scroll the nearest thing that holds the element and can; False if there is no way."""
    for holder in element.lineage():
        if connection.toolkit.scrolls_by_action:
            if (index := await _action(connection, holder.ref, f"scroll{direction}")) is not None:
                return await _repeat(connection, holder.ref, index, pages)
        elif holder.role == "scroll pane" and holder.extents:
            if bar := await bar_of(connection, holder, vertical=direction.is_vertical):
                block = "incrementblock" if direction.sign > 0 else "decrementblock"
                if (index := await _action(connection, bar, block)) is not None:
                    return await _repeat(connection, bar, index, pages)
                page = holder.extents.height if direction.is_vertical else holder.extents.width
                pixels = direction.sign * pages * page * _PAGE
                return connection.toolkit.scrolls_by_pixels and await _slide(
                    connection, bar, by=pixels
                )
    return False


async def reveal(connection: AppConnection, element: AtspiElement) -> bool:
    """Bring an element that is out of view into it; False if there is no way but the wheel."""
    if connection.toolkit.scrolls_by_action:
        return await connection.write(element.ref.call("Component", "ScrollTo", "u", _ANYWHERE))
    pane = next((e for e in element.lineage() if e.role == "scroll pane" and e.extents), None)
    if not (pane and pane.extents and element.extents and connection.toolkit.scrolls_by_pixels):
        return False
    cell = next((e for e in element.lineage() if e.cell), None)
    if cell and cell.cell and cell.parent and connection.toolkit.hides_far_cells:
        rows = await connection.one(cell.parent.ref.get("Table", "NRows")) or 1
        bar = await bar_of(connection, pane, vertical=True)
        return bool(bar and await _slide(connection, bar, to=cell.cell[0] / max(rows - 1, 1)))
    moved = False
    target, view = element.extents, pane.extents
    for vertical, near, far in (
        (True, target.y - view.y, target.bottom - view.bottom),
        (False, target.x - view.x, target.right - view.right),
    ):
        distance = near if near < 0 else min(max(far, 0), near)
        if distance and (bar := await bar_of(connection, pane, vertical=vertical)):
            moved |= await _slide(connection, bar, by=distance)
    return moved


async def bar_of(connection: AppConnection, pane: AtspiElement, *, vertical: bool) -> Ref | None:
    """The object with the value of a pane's scroll bar, which may be hidden while it is idle."""
    children = await connection.one(pane.ref.call("Accessible", "GetChildren")) or ()
    for child in map(Ref._make, children):
        calls = [child.call("Accessible", member) for member in ("GetRole", "GetState")]
        role, states = await connection.ask(calls)
        if role_name(role) == "scroll bar" and ("vertical" in state_names(states)) == vertical:
            # GTK 4.8 keeps the value on a child of the bar.
            inner = as_ref(
                await connection.one(child.call("Accessible", "GetChildAtIndex", "i", 0))
            )
            for bar in filter(None, (child, inner)):
                low, _, high = await values_of(connection, bar)
                if low < high:
                    return bar
    return None


async def values_of(connection: AppConnection, bar: Ref) -> list[float]:
    names = ("MinimumValue", "CurrentValue", "MaximumValue")
    return [
        value or 0.0 for value in await connection.ask([bar.get("Value", name) for name in names])
    ]


async def _slide(
    connection: AppConnection, bar: Ref, *, by: float = 0, to: float | None = None
) -> bool:
    """Move a bar by some pixels, or to a fraction of its way."""
    low, value, high = await values_of(connection, bar)
    value = value + by if to is None else low + (high - low) * to
    return await connection.write(bar.set_number(float(min(max(value, low), high))))


async def _action(connection: AppConnection, ref: Ref, wanted: str) -> int | None:
    count = min(await connection.one(ref.get("Action", "NActions")) or 0, _MOST_ACTIONS)
    names = await connection.ask([ref.call("Action", "GetName", "i", i) for i in range(count)])
    return next((i for i, name in enumerate(names) if name and name.lower() == wanted), None)


async def _repeat(connection: AppConnection, ref: Ref, index: int, pages: float) -> bool:
    if not pages.is_integer():
        return False
    results = [
        await connection.write(ref.call("Action", "DoAction", "i", index))
        for _ in range(int(pages))
    ]
    return any(results)
