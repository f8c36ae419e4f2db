"""How each debt to the X server is paid, by Deskhand or by its watchdog."""

from xcffib import xkb, xproto

from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.remap import remap

KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION = range(2, 7)


def pay(display: Display, debts: PendingCleanup) -> None:
    for key in reversed(debts.keys):
        fake_input(display, KEY_RELEASE, key)
    for button in debts.buttons:
        fake_input(display, BUTTON_RELEASE, button)
    remap(display, dict.fromkeys(debts.keycodes))
    if debts.locks:
        set_locks(display, *debts.locks)
    display.sync()


def fake_input(display: Display, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
    display.extension("XTEST").FakeInput(kind, detail, 0, display.root, x, y, 0)


def get_locks(display: Display) -> tuple[int, int]:
    state = display.extension("XKEYBOARD").GetState(xkb.ID.UseCoreKbd).reply()
    return state.lockedMods & xproto.ModMask.Lock, state.lockedGroup


def set_locks(display: Display, caps_lock: int, layout: int) -> None:
    display.extension("XKEYBOARD").LatchLockState(
        xkb.ID.UseCoreKbd, xproto.ModMask.Lock, caps_lock, True, layout, 0, False, 0
    )
