"""Corrects what WebKit says of the wrappers around its page, which is in a process of its own."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import WINDOW_COORDINATES, as_ref

_FILL_THEIR_PARENTS = {
    ("filler", "scroll pane"),
    ("internal frame", "scroll pane"),
    ("scroll pane", "document web"),
}


async def let_through(connection: AppConnection, elements: list[AtspiElement]) -> None:
    """Let the walk through the wrappers, which never say that they show."""
    own = connection.root.bus
    unseen = [e for e in elements if "visible" not in e.states and e.parent]
    sockets = [e for e in unseen if not e.states and e.ref.bus == own]
    calls = [e.ref.call("Accessible", "GetChildAtIndex", "i", 0) for e in sockets]
    for socket, answer in zip(sockets, await connection.ask(calls) if calls else (), strict=True):
        if (plug := as_ref(answer)) and plug.bus != own:
            socket.plug = plug
    for element in unseen:
        is_foreign = element.ref.bus != own
        if element.plug or (
            is_foreign and all(e.role != "document web" for e in element.lineage())
        ):
            element.states |= {"visible", "showing", "enabled"}


async def hold_still(connection: AppConnection, elements: list[AtspiElement]) -> None:
    """Give the wrappers and the page their real boxes. WebKit moves them as the page scrolls."""
    for element in elements:
        parent = element.parent
        if element.ref.bus == connection.root.bus or not (parent and element.extents):
            continue
        if parent.plug:
            call = element.ref.call("Component", "GetExtents", "u", WINDOW_COORDINATES)
            x, y, *_ = await connection.one(call) or (0, 0)
            element.extents = element.extents.moved(-x, -y)
        elif (parent.role, element.role) in _FILL_THEIR_PARENTS:
            element.extents = parent.extents
            element.states |= parent.states & {"showing", "visible"}
