"""Hands a command to the code for its kind, and makes the outcome."""

from functools import partial
from typing import assert_never

from deskhand.engine import commands, settling
from deskhand.engine.actions import (
    arranging,
    checking,
    clicks,
    file_dialogs,
    fill,
    keys,
    menus,
    named,
    pasting,
    pointer,
    readiness,
    scroll,
    select,
    text_selection,
)
from deskhand.engine.commands import Command
from deskhand.engine.context import Context
from deskhand.engine.outcome import Conclusion, Effect, Outcome
from deskhand.engine.pipeline import QuitAfterSending, run
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import Replaced, UnknownElement


async def perform(context: Context, command: Command) -> Outcome:
    for number in commands.ids_in(command):
        context.engine.ids.check_published(number)
    async with context.lease as lease:
        observer = context.observer
        before = await observer.cached() or await settling.wait_for_windows(observer)
        only_scrolls = isinstance(command, commands.Scroll | commands.Wheel)
        observer.answers.note_command(before.tree, only_scrolls=only_scrolls)
        try:
            effect, detail, redrawn = await _dispatch(context, command)
        except QuitAfterSending as quit_:
            return Outcome(Effect.UNCONFIRMED, lease.route, str(quit_), before, None)
        except UnknownElement as error:
            raise (error if lease.has_sent else Replaced(*error.args)) from None
        finally:
            _note_open_menus(context, before)
        return Outcome(effect, lease.route, detail, before, context.latest, redrawn)


def _note_open_menus(context: Context, before: Snapshot) -> None:
    """Have the menus that the agent has opened closed, should it not come back to them."""
    engine, handles = context.engine, {popup.handle for popup in context.latest.popups}

    async def close() -> None:
        async with context.lease:
            if handles & {popup.handle for popup in (await context.current()).popups}:
                await readiness.close_popups(context)

    is_agents = not before.popups or engine.has_open_menus(context.app)
    engine.close_menus_later(context.app, close if handles and is_agents else None)


async def _dispatch(context: Context, command: Command) -> Conclusion:
    match command:
        # A simple command passes through the pipeline once.
        case commands.Click():
            return await run(context, partial(clicks.prepare_click, context, command))
        case commands.Hover():
            return await run(context, partial(pointer.prepare_hover, context, command))
        case commands.Drag():
            return await run(context, partial(pointer.prepare_drag, context, command))
        case commands.Scroll():
            return await run(context, partial(scroll.prepare_scroll, context, command))
        case commands.Wheel():
            return await run(context, partial(scroll.prepare_wheel, context, command))
        case commands.Press():
            return await run(context, partial(keys.prepare_press, context, command))
        case commands.Invoke():
            return await run(context, partial(named.prepare_invoke, context, command))
        case commands.Raise():
            return await run(context, partial(named.prepare_raise, context, command))
        case commands.SelectText():
            return await run(context, partial(text_selection.prepare, context, command))
        case commands.Paste():
            return await pasting.paste(context, command)
        # A composite one chooses simple ones by what it finds, and runs those.
        case commands.SetChecked():
            return await checking.set_checked(context, command)
        case commands.Fill():
            return await fill.fill(context, command)
        case commands.Select():
            return await select.select(context, command)
        case commands.Menu():
            return await menus.follow(context, command)
        case commands.ChooseFile():
            return await file_dialogs.choose_file(context, command)
        case commands.Arrange():
            return await arranging.arrange(context, command)
        case commands.Type():
            return await keys.type_text(context, command)
    assert_never(command)
