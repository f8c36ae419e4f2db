"""The six screen tools that act. Each spends a capture, then goes to the app that it is for."""

import contextlib
import json
import re
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from deskhand.drivers.base import App, Button, Direction, Monitor, Window
from deskhand.engine import clicking, desktop_view, keying, scrolling
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.errors import AppNotFound, BadArgument
from deskhand.keys import is_modifier, parse_chord
from deskhand.settings import InputMode
from deskhand.toolsets import parameters as p
from deskhand.toolsets import topology
from deskhand.toolsets.base import Result, Tool
from deskhand.toolsets.client import Client, traced
from deskhand.toolsets.leases import Coded
from deskhand.toolsets.parameters import Parameter

LONGEST_TEXT, MOST_KEYS, MOST_PIXELS = 1000, 5, 1000
_VERSION = r"^top-sha256-[0-9a-f]{64}$"
Arguments = dict[str, Any]
Doing = tuple[App, Callable[[Action], Awaitable[Outcome]]]


def _tool(
    name: str,
    description: str,
    parameters: dict[str, Parameter],
    prepare: Callable[[Client, Monitor, Arguments], Awaitable[Doing]],
) -> Tool:
    async def run(client: Client, given: Arguments) -> Result:
        began, session = time.monotonic(), client.session
        if given.get("delta_x") == given.get("delta_y") == 0:
            raise p.invalid("delta_x or delta_y must be other than 0.")
        if reason := session.why_no_input():
            raise Coded("MUTATION_DISABLED", reason)
        live = topology.version(await desktop_view.monitors(session))
        monitor = client.leases.spend(given["capture_id"], given["topology_version"], live)
        outcome = await traced(client, name, *await prepare(client, monitor, given))
        receipt = {"action_id": f"act-{uuid.uuid4()}", "status": "dispatched"}
        receipt |= {
            "capture_id": given["capture_id"],
            "effect": outcome.effect,
            "route": outcome.route,
        }
        ms = round((time.monotonic() - began) * 1000)
        return Result(json.dumps({**receipt, "duration_ms": ms}, indent=2))

    return Tool(f"computer_use_{name}", description, _LEASE | parameters, run)


def _aimed(
    window: Window, do: Callable[[Action], Awaitable[Outcome]]
) -> Callable[[Action], Awaitable[Outcome]]:
    async def run(action: Action) -> Outcome:
        action.aimed_at = window
        return await do(action)

    return run


async def _click(client: Client, monitor: Monitor, given: Arguments) -> Doing:
    point = topology.to_screen(monitor, given["x"], given["y"])
    app, window = await desktop_view.app_at(client.session, point)
    client.leases.pointed_at = app
    # With the desktop to itself, a click also raises and focuses its window, as a person's does.
    is_alone = client.session.settings.input is InputMode.TAKEOVER
    method = clicking.Method.GLOBAL if is_alone else clicking.Method.AUTO
    how = given["button"], given["click_count"], method
    return app, _aimed(window, lambda action: clicking.click(action, point, *how))


async def _move(client: Client, monitor: Monitor, given: Arguments) -> Doing:
    point = topology.to_screen(monitor, given["x"], given["y"])
    app, window = await desktop_view.app_at(client.session, point)
    return app, _aimed(window, lambda action: clicking.hover(action, point))


async def _scroll(client: Client, monitor: Monitor, given: Arguments) -> Doing:
    point = topology.to_screen(monitor, given["x"], given["y"])
    app, window = await desktop_view.app_at(client.session, point)
    ways = [
        (Direction.DOWN if given["delta_y"] > 0 else Direction.UP, abs(given["delta_y"])),
        (Direction.RIGHT if given["delta_x"] > 0 else Direction.LEFT, abs(given["delta_x"])),
    ]
    moves = [(direction, pixels) for direction, pixels in ways if pixels]

    async def do(action: Action) -> Outcome:
        for direction, pixels in moves:
            await scrolling.wheel(action, point, direction, pixels)
        return await scrolling.conclude(action, moves[0][0])

    return app, _aimed(window, do)


async def _drag(client: Client, monitor: Monitor, given: Arguments) -> Doing:
    start, end = (
        topology.to_screen(monitor, given[f"{e}_x"], given[f"{e}_y"]) for e in ("start", "end")
    )
    with contextlib.suppress(AppNotFound):
        await desktop_view.app_at(client.session, end)
    app, window = await desktop_view.app_at(client.session, start)
    return app, _aimed(window, lambda action: clicking.drag(action, start, end))


async def _type(client: Client, _: Monitor, given: Arguments) -> Doing:
    async def do(action: Action) -> Outcome:
        outcome = await keying.type_text(action, given["text"])
        return (
            await keying.press_key(action, parse_chord("Return"))
            if given["press_enter"]
            else outcome
        )

    return await _keyboard_app(client), do


async def _shortcut(client: Client, _: Monitor, given: Arguments) -> Doing:
    try:
        chord = parse_chord("+".join(sorted(given["keys"], key=lambda key: not is_modifier(key))))
        client.session.engine.driver.input.check_key(chord)
    except BadArgument as error:
        raise Coded("IPC_ERROR", str(error)) from None
    return await _keyboard_app(client), lambda action: keying.press_key(action, chord)


async def _keyboard_app(client: Client) -> App:
    """A polite click leaves the focus with the person, and the keys must not follow it there."""
    pointed_at, session = client.leases.pointed_at, client.session
    if pointed_at and session.settings.input is not InputMode.TAKEOVER:
        return await session.find_app(str(pointed_at.pid))
    return await desktop_view.front_app(session)


def _to_version(value: Any) -> str:
    if not (isinstance(value, str) and re.fullmatch(_VERSION, value)):
        raise ValueError("the topology_version of a capture")
    return value


def _to_text(value: Any) -> str:
    if len(text := str(p.text("").convert(value))) > LONGEST_TEXT:
        raise ValueError(f"at most {LONGEST_TEXT} characters")
    keying.check_text(text)
    return text


def _to_keys(value: Any) -> list[str]:
    keys = p.structure("array", "").convert(value)
    if not (0 < len(keys) <= MOST_KEYS and all(isinstance(k, str) and k.strip() for k in keys)):
        raise ValueError(f"from 1 to {MOST_KEYS} names of keys")
    return [key.strip() for key in keys]


def _grid(*names: str) -> dict[str, Parameter]:
    return {name: p.integer("", 0, topology.GRID - 1, required=True) for name in names}


_LEASE = {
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
