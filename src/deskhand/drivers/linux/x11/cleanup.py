"""The requests that put an X server's devices right, for Deskhand and for its watchdog."""

from xcffib import xkb, xproto

from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.remap import remap

KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION = range(2, 7)


async def undo(x: XConnection, pending: PendingCleanup) -> None:
    for key in reversed(pending.keys):
        fake_input(x, KEY_RELEASE, key)
    for button in pending.buttons:
        fake_input(x, BUTTON_RELEASE, button)
    await remap(x, dict.fromkeys(pending.keycodes))
    if pending.locks:
        set_locks(x, *pending.locks)
    await x.sync()


def fake_input(x: XConnection, kind: int, detail: int, left: int = 0, top: int = 0) -> None:
    """Queue an event of the real devices."""
    x.extension("XTEST").FakeInput(kind, detail, 0, x.root, left, top, 0)


async def get_locks(x: XConnection) -> tuple[int, int]:
    """The state of Caps Lock, and the number of the layout."""
    state = await x.one(x.extension("XKEYBOARD").GetState(xkb.ID.UseCoreKbd))
    return state.lockedMods & xproto.ModMask.Lock, state.lockedGroup


def set_locks(x: XConnection, caps_lock: int, layout: int) -> None:
    x.extension("XKEYBOARD").LatchLockState(
        xkb.ID.UseCoreKbd, xproto.ModMask.Lock, caps_lock, True, layout, 0, False, 0
    )
