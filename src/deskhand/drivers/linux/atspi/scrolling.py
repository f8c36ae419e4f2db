"""Scrolls without the pointer: by a named action, or by a scroll bar's value."""

from deskhand.drivers.base import Direction
from deskhand.drivers.linux.atspi.element import Element
from deskhand.drivers.linux.atspi.link import Link
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref, role_name, state_names

_ANYWHERE = 6
# A page keeps a little of the last one in view, as a person's Page Down does.
_PAGE = 0.9
_MOST_ACTIONS = 12


async def scroll(link: Link, element: Element, direction: Direction, pages: float) -> bool:
    """Scroll the nearest thing that holds the element and can; False if there is no way."""
    for holder in element.lineage():
        if link.toolkit.is_web:
            if (index := await _action(link, holder.ref, f"scroll{direction}")) is not None:
                return await _repeat(link, holder.ref, index, pages)
        elif holder.role == "scroll pane" and holder.extents:
            if bar := await _bar(link, holder, vertical=direction.is_vertical):
                block = "incrementblock" if direction.sign > 0 else "decrementblock"
                if (index := await _action(link, bar, block)) is not None:
                    return await _repeat(link, bar, index, pages)
                page = holder.extents.height if direction.is_vertical else holder.extents.width
                pixels = direction.sign * pages * page * _PAGE
                return link.toolkit.scrolls_by_pixels and await _slide(link, bar, by=pixels)
    return False


async def reveal(link: Link, element: Element) -> bool:
    """Bring an element that is out of view into it; False if there is no way but the wheel."""
    if link.toolkit.is_web:
        return await link.write(element.ref.call("Component", "ScrollTo", "u", _ANYWHERE))
    pane = next((e for e in element.lineage() if e.role == "scroll pane" and e.extents), None)
    if not (pane and pane.extents and element.extents and link.toolkit.scrolls_by_pixels):
        return False
    cell = next((e for e in element.lineage() if e.cell), None)
    if cell and cell.cell and cell.parent and link.toolkit.hides_far_cells:
        rows = await link.one(cell.parent.ref.get("Table", "NRows")) or 1
        bar = await _bar(link, pane, vertical=True)
        return bool(bar and await _slide(link, bar, to=cell.cell[0] / max(rows - 1, 1)))
    moved = False
    target, view = element.extents, pane.extents
    for vertical, near, far in (
        (True, target.y - view.y, target.bottom - view.bottom),
        (False, target.x - view.x, target.right - view.right),
    ):
        distance = near if near < 0 else min(max(far, 0), near)
        if distance and (bar := await _bar(link, pane, vertical=vertical)):
            moved |= await _slide(link, bar, by=distance)
    return moved


async def _bar(link: Link, pane: Element, *, vertical: bool) -> Ref | None:
    """The object with the value of a pane's scroll bar, which may be hidden while it is idle."""
    children = await link.one(pane.ref.call("Accessible", "GetChildren")) or ()
    for child in map(Ref._make, children):
        calls = [child.call("Accessible", member) for member in ("GetRole", "GetState")]
        role, states = await link.ask(calls)
        if role_name(role) == "scroll bar" and ("vertical" in state_names(states)) == vertical:
            # GTK 4.8 keeps the value on a child of the bar.
            inner = as_ref(await link.one(child.call("Accessible", "GetChildAtIndex", "i", 0)))
            for bar in filter(None, (child, inner)):
                low, _, high = await _values(link, bar)
                if low < high:
                    return bar
    return None


async def _values(link: Link, bar: Ref) -> list[float]:
    names = ("MinimumValue", "CurrentValue", "MaximumValue")
    return [value or 0.0 for value in await link.ask([bar.get("Value", name) for name in names])]


async def _slide(link: Link, bar: Ref, *, by: float = 0, to: float | None = None) -> bool:
    """Move a bar by some pixels, or to a fraction of its way."""
    low, value, high = await _values(link, bar)
    value = value + by if to is None else low + (high - low) * to
    return await link.write(bar.set_number(float(min(max(value, low), high))))


async def _action(link: Link, ref: Ref, wanted: str) -> int | None:
    count = min(await link.one(ref.get("Action", "NActions")) or 0, _MOST_ACTIONS)
    names = await link.ask([ref.call("Action", "GetName", "i", i) for i in range(count)])
    return next((i for i, name in enumerate(names) if name and name.lower() == wanted), None)


async def _repeat(link: Link, ref: Ref, index: int, pages: float) -> bool:
    if not pages.is_integer():
        return False
    results = [
        await link.write(ref.call("Action", "DoAction", "i", index)) for _ in range(int(pages))
    ]
    return any(results)
