"""What the keeper does on a Wayland desktop."""

from deskhand.drivers.linux.keeper.debts import Debts
from deskhand.drivers.linux.wayland.devices import Pointer
from deskhand.drivers.linux.wayland.ipc import Sway
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire


def pay(wire: Wire, sway: Sway | None, debts: Debts) -> None:
    for button in debts.buttons:
        Pointer(wire, wire.bind("wl_seat"), Outputs(wire)).button(button, down=False)
    wire.sync()
    if sway and debts.keyboard:
        sway.reinstate_keyboards()
