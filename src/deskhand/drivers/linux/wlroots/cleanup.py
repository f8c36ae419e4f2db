"""What the watchdog undoes on a wlroots compositor."""

from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.virtual_devices import Pointer


async def undo(wire: Wire, sway: Sway | None, pending: PendingCleanup) -> None:
    for button in pending.buttons:
        Pointer(wire, wire.bind("wl_seat"), Outputs(wire)).button(button, down=False)
    await wire.sync()
    if sway and pending.keyboard:
        await sway.reinstate_keyboards()
