"""Finds a pane's scroll bars, and reads their values."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref, role_name, state_names
from deskhand.tree.geometry import Point


async def bar_of(connection: AppConnection, pane: Ref, *, vertical: bool) -> Ref | None:
    """The object with the value of a pane's scroll bar, which may be hidden while it is idle."""
    children = await connection.one(pane.call("Accessible", "GetChildren")) or ()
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


async def positions_in(connection: AppConnection, pane: Ref) -> Point:
    """How far a pane is scrolled across and down."""
    bars = [await bar_of(connection, pane, vertical=vertical) for vertical in (False, True)]
    return Point(*[round((await values_of(connection, bar))[1]) if bar else 0 for bar in bars])
