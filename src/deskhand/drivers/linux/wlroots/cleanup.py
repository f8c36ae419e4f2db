"""What the watchdog does on a Wayland desktop."""

from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.virtual_devices import Pointer


def pay(wire: Wire, sway: Sway | None, debts: PendingCleanup) -> None:
    for button in debts.buttons:
        Pointer(wire, wire.bind("wl_seat"), Outputs(wire)).button(button, down=False)
    wire.sync()
    if sway and debts.keyboard:
        sway.reinstate_keyboards()
