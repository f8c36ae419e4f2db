"""`deskhand record`."""

import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from deskhand.cli.options import Options, Repeated, Switch
from deskhand.drivers.choice import open_listener
from deskhand.engine import Session
from deskhand.errors import BadArgument, DeskhandError
from deskhand.keys import Chord, Modifier, parse_chord
from deskhand.record.destination import Destination
from deskhand.record.phrases import key_name
from deskhand.record.recorder import Recorder
from deskhand.record.script import Gap, Script
from deskhand.record.target_app import find_or_start
from deskhand.reports.wording import counted
from deskhand.tree.text import one_line

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def record(
    app: str,
    /,
    *,
    output: Annotated[str, Parameter(name=("--output", "-o"))],
    force: Switch = False,
    expect_key: str = "F8",
    stop_key: str = "Shift+F8",
    allow_app: Repeated = None,
    deny_app: Repeated = None,
    config: str | None = None,
) -> int:
    """Write a spec from what a person does in an app.

    Args:
        app: A running app's name or pid, or an installed app to start.
        output: The spec to write, such as flow.yaml.
        force: Replace the spec if there is one.
        expect_key: Adds an expect for the element under the pointer.
        stop_key: Ends the recording, as Ctrl-C does.
        allow_app: Allow only the apps named so, even a password manager. Repeatable.
        deny_app: Never read this app. Repeatable.
        config: The project's config file.
    """
    destination = Destination(Path(output), replace=force)
    hotkeys = _hotkey(expect_key), _hotkey(stop_key)
    if hotkeys[0] == hotkeys[1]:
        raise BadArgument("--expect-key and --stop-key are the same key. Choose two.")
    options = Options(allow_app=allow_app, deny_app=deny_app, config=config)
    return asyncio.run(_record(app, destination, hotkeys, options))


async def _record(
    query: str, destination: Destination, hotkeys: tuple[Chord, Chord], options: Options
) -> int:
    config = options.load()
    session = await Session.open(config.env, config.completed(options.choices))
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(session.close)
        listener = await open_listener(session.desktop, hotkeys)
        stack.callback(listener.close)
        app, command = await find_or_start(session, query)
        script = Script()
        recorder = Recorder(session, app, listener, hotkeys[1], script)
        await recorder.begin()
        for name in _ENDING_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(getattr(signal, name), recorder.stop)
        expect, stop = map(key_name, hotkeys)
        _say(
            f"Recording {one_line(app.name)}. {expect} adds an expect for what is under the "
            f"pointer. {stop} or Ctrl-C stops."
        )
        try:
            await recorder.run(lambda line: _say(f"  {script.shown(line)}"))
        finally:
            _save(script, destination, app.name, command)
    return 0


def _save(script: Script, destination: Destination, app: str, command: list[str]) -> None:
    gaps = sum(isinstance(line, Gap) for line in script.lines)
    if not (steps := len(script.lines) - gaps):
        raise DeskhandError("No step was recorded, so nothing was written.")
    text = script.text(destination.path.stem, app, command)
    try:
        path = destination.write(text)
    except DeskhandError as error:
        sys.stdout.write(text)
        raise DeskhandError(f"{error} The spec is on standard output instead.") from None
    _say(f"Wrote {counted(steps, 'step')} to {path}.")
    if gaps:
        _say(f'{gaps} could not be recorded: see the comments that begin "Not recorded".')
    if variables := script.variables:
        _say(f"Set {' and '.join(v[1:] for v in variables.values())} before you run it.")


def _hotkey(text: str) -> Chord:
    chord = parse_chord(text)
    if (len(chord.key) == 1 or chord.key == "space") and {*chord.modifiers} <= {Modifier.SHIFT}:
        raise BadArgument(
            f'"{text}" is needed for typing. Choose a hotkey such as F9 or Control+e.'
        )
    return Chord(chord.key, tuple(held for held in Modifier if held in chord.modifiers))


def _say(text: str) -> None:
    # A terminal that has closed must not cost the recording.
    with contextlib.suppress(OSError):
        os.write(sys.stderr.fileno(), f"{text}\n".encode(errors="replace"))
