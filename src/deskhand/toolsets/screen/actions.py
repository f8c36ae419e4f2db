"""The six screen tools that act. Each spends a capture, then goes to the app that it is for."""

import contextlib
import json
import re
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from deskhand.drivers.base import App, Button, Monitor
from deskhand.engine import Session, commands
from deskhand.engine.commands import ClickMethod, Command, ScreenPoint
from deskhand.errors import AppNotFound, BadArgument
from deskhand.keys import Chord, check_text, is_modifier, parse_chord
from deskhand.settings import InputMode
from deskhand.toolsets import parameters as p
from deskhand.toolsets.base import Arguments, CodedError, Result, Tool
from deskhand.toolsets.call import Call
from deskhand.toolsets.parameters import Parameter
from deskhand.toolsets.screen import topology

LONGEST_TEXT, MOST_KEYS, MOST_PIXELS = 1000, 5, 1000
_VERSION = r"^top-sha256-[0-9a-f]{64}$"


async def front_app(session: Session) -> App:
    if app := await session.front_app():
        return app
    raise AppNotFound("No app has the focus. Click one, or name it.")


def _tool(
    name: str,
    description: str,
    parameters: dict[str, Parameter],
    build: Callable[[Call, Monitor, Arguments], Awaitable[tuple[App, Command]]],
) -> Tool:
    async def run(call: Call, given: Arguments) -> Result:
        began, session = time.monotonic(), call.session
        if given.get("delta_x") == given.get("delta_y") == 0:
            raise p.invalid("delta_x or delta_y must be other than 0.")
        if reason := session.why_no_input():
            raise CodedError("MUTATION_DISABLED", reason)
        live = topology.version(await session.monitors())
        monitor = call.captures.spend(given["capture_id"], given["topology_version"], live)
        outcome = await call.perform(name, *await build(call, monitor, given))
        receipt = {"action_id": f"act-{uuid.uuid4()}", "status": "dispatched"}
        receipt |= {
            "capture_id": given["capture_id"],
            "effect": outcome.effect,
            "route": outcome.route,
        }
        ms = round((time.monotonic() - began) * 1000)
        return Result(json.dumps({**receipt, "duration_ms": ms}, indent=2))

    return Tool(f"computer_use_{name}", description, _CAPTURE | parameters, run)


async def _at(call: Call, monitor: Monitor, x: int, y: int) -> tuple[App, ScreenPoint]:
    """The app at a point of the grid, and that point in its window."""
    point = topology.to_screen(monitor, x, y)
    app, window = await call.session.app_at(point)
    return app, ScreenPoint(point, window)


async def _click(call: Call, monitor: Monitor, given: Arguments) -> tuple[App, Command]:
    app, target = await _at(call, monitor, given["x"], given["y"])
    call.captures.pointed_at = app
    # With the desktop to itself, a click also raises and focuses its window, as a person's does.
    is_alone = call.session.settings.input is InputMode.TAKEOVER
    method = ClickMethod.GLOBAL if is_alone else ClickMethod.AUTO
    return app, commands.Click(target, given["button"], given["click_count"], method)


async def _move(call: Call, monitor: Monitor, given: Arguments) -> tuple[App, Command]:
    app, target = await _at(call, monitor, given["x"], given["y"])
    return app, commands.Hover(target)


async def _scroll(call: Call, monitor: Monitor, given: Arguments) -> tuple[App, Command]:
    app, target = await _at(call, monitor, given["x"], given["y"])
    return app, commands.Wheel(target, down=given["delta_y"], right=given["delta_x"])


async def _drag(call: Call, monitor: Monitor, given: Arguments) -> tuple[App, Command]:
    end = topology.to_screen(monitor, given["end_x"], given["end_y"])
    # It may end on the bare desktop, but not on a guarded app.
    with contextlib.suppress(AppNotFound):
        await call.session.app_at(end)
    app, start = await _at(call, monitor, given["start_x"], given["start_y"])
    return app, commands.Drag(start, ScreenPoint(end, start.window))


async def _type(call: Call, _: Monitor, given: Arguments) -> tuple[App, Command]:
    then_press = Chord("Return") if given["press_enter"] else None
    return await _keyboard_app(call), commands.Type(given["text"], then_press)


async def _shortcut(call: Call, _: Monitor, given: Arguments) -> tuple[App, Command]:
    try:
        chord = parse_chord("+".join(sorted(given["keys"], key=lambda key: not is_modifier(key))))
        await call.session.check_key(chord)
    except BadArgument as error:
        raise CodedError("IPC_ERROR", str(error)) from None
    return await _keyboard_app(call), commands.Press(chord)


async def _keyboard_app(call: Call) -> App:
    """The app that keys are for: the last one clicked, if that left the focus with the person."""
    pointed_at, session = call.captures.pointed_at, call.session
    if pointed_at and session.settings.input is not InputMode.TAKEOVER:
        return await session.find_app(str(pointed_at.pid))
    return await front_app(session)


def _to_version(value: Any) -> str:
    if not (isinstance(value, str) and re.fullmatch(_VERSION, value)):
        raise ValueError("the topology_version of a capture")
    return value


def _to_text(value: Any) -> str:
    if len(text := str(p.text("").convert(value))) > LONGEST_TEXT:
        raise ValueError(f"at most {LONGEST_TEXT} characters")
    check_text(text)
    return text


def _to_keys(value: Any) -> list[str]:
    keys = p.structure("array", "").convert(value)
    if not (0 < len(keys) <= MOST_KEYS and all(isinstance(k, str) and k.strip() for k in keys)):
        raise ValueError(f"from 1 to {MOST_KEYS} names of keys")
    return [key.strip() for key in keys]


def _grid(*names: str) -> dict[str, Parameter]:
    return {name: p.integer("", 0, topology.GRID - 1, required=True) for name in names}


_CAPTURE = {
    "capture_id": p.text("From the latest observe.", required=True),
    "topology_version": Parameter(
        "string", "From it too.", _to_version, True, None, {"pattern": _VERSION}
    ),
    "intent": p.phrase("What this is for.", required=True),
}
_DELTA = p.integer("Pixels; positive is down or right.", -MOST_PIXELS, MOST_PIXELS, default=0)
_KEYS = {"items": {"type": "string"}, "minItems": 1, "maxItems": MOST_KEYS}

TOOLS = (
    _tool(
        "click",
        "Click a point, in the background where the app allows; otherwise it borrows the pointer.",
        _grid("x", "y")
        | {
            "button": p.choice("", Button, default=Button.LEFT),
            "click_count": p.integer("", 1, 3, default=1),
        },
        _click,
    ),
    _tool(
        "move", "Move the person's real pointer onto a window, to hover.", _grid("x", "y"), _move
    ),
    _tool(
        "type",
        "Type exact text into the field that was last clicked, mostly in the background.",
        {
            "text": Parameter(
                "string", "", _to_text, True, None, {"minLength": 1, "maxLength": LONGEST_TEXT}
            ),
            "press_enter": p.flag("Press Return afterwards."),
        },
        _type,
    ),
    _tool(
        "shortcut",
        "Press one key with its modifiers in the app last clicked, mostly in the background.",
        {"keys": Parameter("array", 'Such as ["ctrl", "s"].', _to_keys, True, None, _KEYS)},
        _shortcut,
    ),
    _tool(
        "scroll",
        "Turn the wheel at a point, in the background where the app allows.",
        _grid("x", "y") | {"delta_x": _DELTA, "delta_y": _DELTA},
        _scroll,
    ),
    _tool(
        "drag",
        "Drag with the person's real pointer: the most intrusive tool. It always lets go.",
        _grid("start_x", "start_y", "end_x", "end_y") | {"button": p.choice("", [Button.LEFT])},
        _drag,
    ),
)
