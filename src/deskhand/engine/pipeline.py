"""The one path by which a command reaches an app: prepare, approve, send once, verify."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

from deskhand.engine import approval
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion
from deskhand.errors import AppGone, DeskhandError, NotResponding, OutcomeUnknown, explained
from deskhand.tree.text import quoted

Send = Callable[[], Awaitable[bool | None]]
"""Sends the input. Gives False if the app turned it down."""


@dataclass(frozen=True)
class Action:
    """A command on one route, with the devices in hand: what to send, and how to check it."""

    send: Send
    verify: Callable[[EffectCheck], Awaitable[Conclusion | None]] = EffectCheck.conclude
    """Gives None if a write left its target as it was, and so another route may be tried."""
    reads_back: bool = False
    """Whether the effect is read from the target, so that no exact baseline is needed."""


@dataclass(frozen=True)
class Prepared:
    """A command whose target has been found and made ready."""

    actions: AsyncIterator[Action]
    """One for each route, the least intrusive first. Asking for one takes the focus or the devices
    that it needs, and asking past the last raises the error that says why none took."""
    presses: approval.Presses = approval.nothing
    subject: str = ""
    """The name of the control that is used, which the app's answer may take up."""


Prepare = Callable[[], Awaitable[Prepared]]


class QuitAfterSending(AppGone):
    """The app quit once it had been sent all of a command, as it does for File > Quit."""


class NoRouteTook(DeskhandError):
    """The app turned a command down on every route."""


@contextlib.contextmanager
def after_sending(context: Context) -> Iterator[None]:
    """Within this, a failure says that the command has been sent, and must not be repeated."""
    try:
        yield
    except AppGone:
        name = quoted(context.app.name)
        raise QuitAfterSending(f"it was sent, and then {name} quit") from None
    except Exception as error:
        if isinstance(error, DeskhandError) and not isinstance(error, NotResponding):
            raise
        raise OutcomeUnknown(f"The action was sent. {explained(error)}") from None


async def run(
    context: Context,
    prepare: Prepare,
    sending: Callable[[Context], AbstractContextManager[object]] = after_sending,
) -> Conclusion:
    """Take one simple command from its target to its effect."""
    prepared = await prepare()

    controls = await approval.needed_for(context, prepared.presses)
    if await approval.obtain(context, controls):
        # The person took their time, and what they approved must still be what is there.
        prepared = await prepare()
        approval.check_same(controls, await approval.needed_for(context, prepared.presses))
    approval.spend(context, controls)

    async for action in prepared.actions:
        await context.lease.acquire()
        pressed = (control.label for control in prepared.presses(context.latest.tree))
        subject = "\n".join((prepared.subject, *pressed))
        check = await EffectCheck.begin(context, exact=not action.reads_back, subject=subject)
        with sending(context):
            if await action.send() is not False and (conclusion := await action.verify(check)):
                return conclusion
    raise NoRouteTook("The app turned the action down. Read the state.")


async def run_as_preparation(context: Context, prepare: Prepare) -> Conclusion:
    """Run a command that only leads up to the caller's, and so never counts as having sent that."""
    return await run(context, prepare, contextlib.nullcontext)


async def run_actions(context: Context, actions: AsyncIterator[Action]) -> Conclusion:
    """Run a command whose target is ready already, and that presses nothing."""

    async def prepare() -> Prepared:
        return Prepared(actions)

    return await run(context, prepare)


def nothing_to_send(conclusion: Conclusion) -> Prepared:
    """A command for which, once it has been prepared, the app is as it should be."""

    async def send() -> None:
        """There is nothing to do."""

    async def verify(_: EffectCheck) -> Conclusion:
        return conclusion

    async def actions() -> AsyncIterator[Action]:
        yield Action(send, verify, reads_back=True)

    return Prepared(actions())
