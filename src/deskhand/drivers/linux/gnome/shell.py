"""What GNOME Shell's own accessibility tree tells: where windows are, and what lies over them.

It lists each window as a nameless panel, in stacking order. None of it is ever shown to an agent.
"""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from deskhand.drivers.base import App
from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.atspi.connection import MethodCall
from deskhand.drivers.linux.atspi.protocol import (
    WINDOW_COORDINATES,
    Ref,
    as_ref,
    role_name,
    state_names,
)
from deskhand.drivers.linux.wayland.window_source import Layer, Stack
from deskhand.errors import AppGone, DeskhandError
from deskhand.tree.geometry import Rect

PROGRAM = "gnome-shell"
_GONE = frozenset({"defunct"})
_DEEPEST = 12
_MOST_ACTORS = 2000


class Actor(NamedTuple):
    """An object of the shell's interface."""

    ref: Ref
    role: str
    states: frozenset[str]
    rect: Rect
    children: tuple[Ref, ...]

    @property
    def is_visible(self) -> bool:
        return "visible" in self.states


class Shell:
    """GNOME Shell as a `WindowSource`."""

    name = "GNOME Shell"

    def __init__(self, bus: AtspiBus, pid: int) -> None:
        self._bus = bus
        self._app = App(pid, PROGRAM)
        self._connection: AppConnection | None = None
        self._spine: list[Ref] = []
        """The stage, the group that holds all of the interface, and the windows' group."""

    @property
    def is_answering(self) -> bool:
        return self._connection is not None

    async def connect(self) -> None:
        """Find the shell on the bus, which it may join late or again."""
        with contextlib.suppress(DeskhandError):
            access = await self._bus.access(self._app)
            if isinstance(access, AtspiApp) and access.connection is not self._connection:
                self._connection, self._spine = access.connection, []

    async def stack(self) -> Stack:
        await self.connect()
        with contextlib.suppress(AppGone):
            return await self._read_stack()
        self._connection = None
        return Stack()

    async def ask(self, calls: Sequence[MethodCall]) -> list[Any]:
        if not self._connection:
            raise AppGone("GNOME Shell has left the accessibility bus. Try again.")
        return await self._connection.ask(calls)

    async def order(self) -> list[str] | None:
        if not self._spine:
            return None
        stage, _, group = self._spine
        calls = [ref.call("Accessible", "GetState") for ref in (stage, group)]
        *states, windows = await self.ask([*calls, group.call("Accessible", "GetChildren")])
        is_free = _is_free(*map(state_names, states))
        return [Ref(*window).path for window in windows or ()] if is_free else None

    async def keyboard(self) -> None:
        """The shell does not tell."""

    async def is_prompting(self) -> bool:
        """Whether one of its menus or prompts, or the lock screen, has the keyboard."""
        return any("active" in stage.states for stage in (await self._read_spine())[:1])

    async def is_focused(self, ref: Ref) -> bool:
        return "focused" in state_names(*await self.ask([ref.call("Accessible", "GetState")]))

    async def overlays(self) -> list[Rect]:
        """The bars, docks and notifications, X11's menus, and the shell's copies of windows."""

        def hides(actor: Actor) -> bool:
            return actor.rect.area > 0 and ("sensitive" in actor.states or actor.role == "image")

        return [actor.rect for actor in await self.search(hides)]

    async def search(self, is_wanted: Callable[[Actor], bool]) -> list[Actor]:
        """The outermost such actors among those that are visible above the windows."""
        spine, found = await self._read_spine(), list[Actor]()
        level = spine[1].children[1:] if spine else ()
        for _ in range(_DEEPEST):
            if not level:
                break
            states = await self.ask([ref.call("Accessible", "GetState") for ref in level])
            shown = [r for r, s in zip(level, states, strict=True) if "visible" in state_names(s)]
            actors = await self.read(shown[:_MOST_ACTORS])
            found += filter(is_wanted, actors)
            level = tuple(ref for actor in actors if not is_wanted(actor) for ref in actor.children)
        return found

    async def read(self, refs: Sequence[Ref]) -> list[Actor]:
        calls: list[MethodCall] = []
        for ref in refs:
            calls += (ref.call("Accessible", m) for m in ("GetRole", "GetState", "GetChildren"))
            calls.append(ref.call("Component", "GetExtents", "u", WINDOW_COORDINATES))
        answers = iter(await self.ask(calls))
        return [
            Actor(
                ref,
                role_name(role),
                state_names(states),
                Rect(*extents or (0, 0, 0, 0)),
                tuple(filter(None, map(as_ref, children or ()))),
            )
            for ref, role, states, children, extents in zip(refs, *[answers] * 4, strict=True)
        ]

    async def _read_stack(self) -> Stack:
        if not (spine := await self._read_spine()):
            return Stack()
        stage, _, group = spine
        # The first child holds the wallpaper.
        windows = await self.read(group.children[:0:-1])
        layers = (Layer(w.ref.path, w.rect, w.is_visible) for w in windows if w.states != _GONE)
        return Stack(tuple(layers), _is_free(stage.states, group.states))

    async def _read_spine(self) -> list[Actor]:
        if not (connection := self._connection):
            return []
        actors = await self.read(self._spine)
        if actors and actors[1].children[:1] == (actors[2].ref,):
            return actors
        actors = await self.read([connection.root])
        while len(actors) < 4 and actors[-1].children:
            actors += await self.read(actors[-1].children[:1])
        actors = actors[1:] if len(actors) == 4 else []
        self._spine = [actor.ref for actor in actors]
        return actors


def _is_free(stage: frozenset[str], windows: frozenset[str]) -> bool:
    """Whether the shell has not taken the keyboard, and no overview or lock hides the windows.

    The stage is active while one of the shell's own menus or prompts has the keyboard. Whether it
    is focused differs between versions.
    """
    return "visible" in stage and "active" not in stage and "visible" in windows
