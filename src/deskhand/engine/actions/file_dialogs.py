"""The ChooseFile command: it types a path into an Open or Save dialog, and presses Return."""

import contextlib
import re
import time
from functools import partial
from pathlib import Path

from deskhand.drivers.base import Window
from deskhand.engine import foreign_dialogs, saving
from deskhand.engine.actions import fill, keys
from deskhand.engine.commands import ChooseFile, Fill, Press
from deskhand.engine.context import Context
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import run, run_as_preparation
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, BadArgument, NoEffect, NotReady
from deskhand.keys import Chord
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.shapes import is_file_dialog, name_field_of
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_SAVES = re.compile(r"(?i)\b(?:save|export|create|write)\b")
_OPENS = re.compile(r"(?i)\b(?:open|import|select|choose|upload|insert|attach|add|load)\b")
_LOOK_UP_SECONDS, _CLOSING_SECONDS, _WRITING_SECONDS = 2.0, 5.0, 2.0


async def choose_file(context: Context, command: ChooseFile) -> Conclusion:
    now = await context.current()
    if not (dialog := next(filter(is_file_dialog, now.tree.root.children[:1]), None)):
        front = f" In front is {mention(now.tree.root.children[0])}." if now.window else ""
        raise NotReady(f"No Open or Save dialog is up.{front} Do first what opens one.")
    _check_path(dialog, command.path)
    field = name_field_of(dialog) or await _location_field(context, dialog)
    await fill.fill(context, Fill(field.id, str(command.path)))
    await _wait_until_it_accepts(context, dialog)
    known, began = {window.handle for window in context.latest.windows}, time.time()
    await run(context, partial(keys.prepare_press, context, Press(Chord("Return"))))

    def question(now: Snapshot) -> Node | None:
        tops = (top for top in now.tree.root.children if top.window and top.window not in known)
        return next(tops, None)

    def has_closed(now: Snapshot) -> bool:
        return all(window.handle != dialog.window for window in now.windows)

    async def plug_ins_window() -> Window | None:
        windows = await context.engine.driver.screen.windows()
        pid = foreign_dialogs.in_front_of(context.app.pid, windows)
        return next((window for window in windows if pid and window.pid == pid), None)

    async def has_answered() -> bool:
        now = await context.settled()
        return bool(has_closed(now) or question(now) or await plug_ins_window())

    async def has_saved_or_asks() -> bool:
        is_written = saving.is_written(command.path, began)
        return bool(question(await context.settled()) or is_written or await plug_ins_window())

    await poll_until(has_answered, _CLOSING_SECONDS, context.observer.pause)
    if has_closed(context.latest):
        if _says(dialog, _SAVES):
            # The dialog may have been a process of its own.
            with contextlib.suppress(AppGone):
                await poll_until(has_saved_or_asks, _WRITING_SECONDS, context.observer.pause)
        written = ", and the file was written" if saving.is_written(command.path, began) else ""
        return confirmed(f"{mention(dialog)} took the path and closed{written}")
    if asked := question(context.latest):
        texts = " ".join(n.name for n in asked.walk() if n.role is Role.STATIC_TEXT)
        return unconfirmed(f"{mention(asked)} must be answered first: {quoted(texts, 200)}")
    if window := await plug_ins_window():
        return unconfirmed(f"the dialog {quoted(window.title)} must be answered first")
    why = " It is a folder, which the dialog has opened." if command.path.is_dir() else ""
    raise NoEffect(f"{mention(dialog)} was given the path, and is still open.{why}")


async def _wait_until_it_accepts(context: Context, dialog: Node) -> None:
    """GTK enables the default button a moment after a path is typed, and drops Return till then."""

    async def accepts() -> bool:
        shown = (await context.settled()).tree.by_key.get(dialog.key)
        parts = shown.walk() if shown else ()
        return not any({State.DEFAULT, State.DISABLED} <= part.states for part in parts)

    await poll_until(accepts, _LOOK_UP_SECONDS, context.observer.pause)


def _says(dialog: Node, verb: re.Pattern[str]) -> bool:
    buttons = (n.name for n in dialog.walk() if n.role is Role.BUTTON and " " not in n.name)
    return any(map(verb.search, (dialog.name, *buttons)))


def _check_path(dialog: Node, path: Path) -> None:
    """Raise if the path cannot be what the dialog asks for, as its buttons or its title tell."""
    saves = _says(dialog, _SAVES)
    opens = not saves and _says(dialog, _OPENS)
    if not path.parent.is_dir():
        raise BadArgument(f"There is no folder {path.parent}, so nothing was sent.")
    if opens and not path.exists():
        raise BadArgument(f"There is no file {path}, so nothing was sent.")
    if saves and path.is_dir():
        raise BadArgument(f"{path} is a folder, so nothing was sent. Add the name of the file.")


async def _location_field(context: Context, dialog: Node) -> Node:
    """The field that an Open dialog shows once it is asked for one."""

    def field(now: Snapshot) -> Node | None:
        focus = now.tree.focus
        return focus if focus and State.EDITABLE in focus.states else None

    press = Press(Chord("l", (context.quirks.command,)))
    await run_as_preparation(context, partial(keys.prepare_press, context, press))
    if found := await context.wait_for(field):
        return found
    raise NotReady(f"{mention(dialog)} has no field for a path. Click the file in its list.")
