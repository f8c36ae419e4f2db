"""The Arrange command: it maximizes, minimizes, restores, places or closes a window."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from deskhand.drivers.base import Window, WindowAction, WindowManager
from deskhand.drivers.capabilities import Capability
from deskhand.engine.actions import named, readiness
from deskhand.engine.commands import Arrange, Raise
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, run, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect, NotReady
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_ANSWER_SECONDS, _CLOSING_SECONDS = 2.0, 3.0
# A terminal is a whole number of characters wide and high.
_SIZE_STEP = 24


async def arrange(context: Context, command: Arrange) -> Conclusion:
    top, window = _the_window(context, command.target)
    is_placed = command.size or command.position
    if command.action is not WindowAction.RAISE or is_placed:
        context.engine.require(Capability.WINDOW_CONTROL, "Use the app's own menus or keys.")
    if is_placed:
        await _check_place(context, window, command)
    await readiness.close_popups(context)
    done = []
    while is_placed and (window.minimized or window.maximized):
        await _change(context, top, window, WindowAction.RESTORE)
        window = await _now(context, window) or window
    if is_placed:
        done.append(await _place(context, top, window, command))
    if command.action is WindowAction.RAISE:
        done.append(await run(context, partial(named.prepare_raise, context, Raise(top.id))))
    elif command.action is WindowAction.CLOSE:
        done.append(await _close(context, top, window))
    elif command.action and not (is_placed and command.action is WindowAction.RESTORE):
        done.append(await _change(context, top, window, command.action))
    return done[-1]


def _the_window(context: Context, number: int | None) -> tuple[Node, Window]:
    now = context.latest
    for top in now.tree.root.children:
        window = next((w for w in now.windows if w.handle == top.window and not w.popup), None)
        if window and number in {None, top.id}:
            return top, window
    raise NotReady(f"{quoted(context.app.name)} has no such window any more.")


async def _check_place(context: Context, window: Window, command: Arrange) -> None:
    frame = Rect(*(command.position or window.frame.origin), *(command.size or window.bounds[2:]))
    displays = [monitor.bounds for monitor in await context.engine.driver.screen.monitors()]
    if not any(map(frame.overlap, displays)):
        listed = ", ".join(f"{d.width}x{d.height} at {d.x},{d.y}" for d in displays)
        raise BadArgument(f"That would put the window off the screen, which is {listed}.")


async def _now(context: Context, window: Window) -> Window | None:
    windows = await context.engine.driver.screen.windows(window.pid)
    return next((other for other in windows if other.handle == window.handle), None)


async def _asking(
    context: Context,
    ask: Callable[[WindowManager], Awaitable[None]],
    verify: Callable[[EffectCheck], Awaitable[Conclusion]],
) -> Conclusion:
    manager = context.engine.driver.window_manager
    assert manager

    async def actions() -> AsyncIterator[Action]:
        yield Action(partial(context.lease.ask_desktop, partial(ask, manager)), verify)

    return await run_actions(context, actions())


async def _becomes(context: Context, window: Window, fits: Callable[[Window], bool]) -> Window:
    """The window once it fits, or as it has stayed."""

    async def has_become() -> bool:
        return fits(await _now(context, window) or window)

    await poll_until(has_become, _ANSWER_SECONDS, context.observer.pause)
    await context.settled()
    return await _now(context, window) or window


async def _change(context: Context, top: Node, window: Window, action: WindowAction) -> Conclusion:
    def is_done(now: Window) -> bool:
        if action is WindowAction.RESTORE:
            return not (now.minimized or (now.maximized and not window.minimized))
        return now.minimized if action is WindowAction.MINIMIZE else now.maximized > now.minimized

    async def ask(manager: WindowManager) -> None:
        if action is WindowAction.MINIMIZE:
            await manager.minimize(window)
        elif action is WindowAction.RESTORE or window.minimized:
            await manager.restore(window)
        if action is WindowAction.MAXIMIZE:
            await manager.maximize(window)

    async def verify(_: EffectCheck) -> Conclusion:
        if not is_done(now := await _becomes(context, window, is_done)):
            raise NoEffect(f"The desktop would not {action} {mention(top)}.")
        size = "" if now.minimized else f", {now.bounds.width}x{now.bounds.height}"
        return confirmed(f"{mention(top)} is {action}d{size}")

    return await _asking(context, ask, verify)


async def _place(context: Context, top: Node, window: Window, command: Arrange) -> Conclusion:
    size = command.size or (window.bounds.width, window.bounds.height)

    corner = command.position or window.corner

    def is_exact(now: Window) -> bool:
        return now.bounds[2:] == size and command.position in {None, now.corner}

    async def verify(_: EffectCheck) -> Conclusion:
        now = await _becomes(context, window, is_exact)
        where = "{}x{} at {},{}".format(*now.bounds[2:], *now.corner)
        is_close = all(0 <= size[n] - now.bounds[n + 2] < _SIZE_STEP for n in (0, 1))
        if is_close and command.position in {None, now.corner}:
            return confirmed(f"{mention(top)} is {where}")
        raise NoEffect(
            f"{mention(top)} is {where}, not {size[0]}x{size[1]} at {corner.x},{corner.y}. The app "
            "or the desktop sets limits."
        )

    return await _asking(context, lambda manager: manager.place(window, corner, size), verify)


async def _close(context: Context, top: Node, window: Window) -> Conclusion:
    if State.BLOCKED in top.states:
        raise NotReady(f"{mention(top)} is behind a modal dialog. Answer or close that first.")
    known = {other.handle for other in context.latest.windows}

    def answer(now: Snapshot) -> Conclusion | None:
        if all(other.handle != window.handle for other in now.windows):
            return confirmed(f"{mention(top)} closed")
        tops = (t for t in now.tree.root.children if t.window and t.window not in known)
        asked = next(tops, None)
        return asked and unconfirmed(f"{mention(asked)} must be answered before it closes")

    async def verify(_: EffectCheck) -> Conclusion:
        if conclusion := await context.wait_for(answer, _CLOSING_SECONDS):
            return conclusion
        raise NoEffect(f"{mention(top)} was asked to close, and is still open.")

    return await _asking(context, lambda manager: manager.close(window), verify)
