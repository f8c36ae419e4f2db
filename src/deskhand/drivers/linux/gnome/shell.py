"""What GNOME Shell's own accessibility tree tells: where windows are, and what lies over them.

It lists each window as a nameless panel, in stacking order. None of it is ever shown to an agent.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deskhand.drivers.linux.atspi.connection import Call
from deskhand.drivers.linux.atspi.link import Link
from deskhand.drivers.linux.atspi.protocol import (
    WINDOW_COORDINATES,
    Ref,
    as_ref,
    role_name,
    state_names,
)
from deskhand.drivers.linux.wayland.matching import Layer
from deskhand.tree.geometry import Rect

PROGRAM = "gnome-shell"
_GONE = frozenset({"defunct"})
_DEEPEST = 12
_MOST_ACTORS = 2000


class Actor(NamedTuple):
    ref: Ref
    role: str
    states: frozenset[str]
    rect: Rect
    children: tuple[Ref, ...]

    @property
    def is_visible(self) -> bool:
        return "visible" in self.states


class Scene(NamedTuple):
    layers: tuple[Layer, ...] = ()
    """From the top down."""
    is_free: bool = False
    """Whether the windows are in their places, with no overview, menu, dialog or lock over them."""


class Shell:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._spine: list[Ref] = []
        """The stage, the group that holds all of the interface, and the windows' group."""

    async def scene(self) -> Scene:
        if not (spine := await self._read_spine()):
            return Scene()
        stage, _, group = spine
        # The first child holds the wallpaper.
        windows = await self.read(group.children[:0:-1])
        layers = (Layer(w.ref.path, w.rect, w.is_visible) for w in windows if w.states != _GONE)
        return Scene(tuple(layers), _is_free(stage.states, group.states))

    async def stacking(self) -> list[Ref] | None:
        """The windows from the bottom up. None while the shell itself has the keyboard."""
        if not self._spine:
            return None
        stage, _, group = self._spine
        calls = [ref.call("Accessible", "GetState") for ref in (stage, group)]
        *states, windows = await self.link.ask([*calls, group.call("Accessible", "GetChildren")])
        return [Ref(*w) for w in windows or ()] if _is_free(*map(state_names, states)) else None

    async def is_focused(self, ref: Ref) -> bool:
        return "focused" in state_names(await self.link.one(ref.call("Accessible", "GetState")))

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
            states = await self.link.ask([ref.call("Accessible", "GetState") for ref in level])
            shown = [r for r, s in zip(level, states, strict=True) if "visible" in state_names(s)]
            actors = await self.read(shown[:_MOST_ACTORS])
            found += filter(is_wanted, actors)
            level = tuple(ref for actor in actors if not is_wanted(actor) for ref in actor.children)
        return found

    async def read(self, refs: Sequence[Ref]) -> list[Actor]:
        calls: list[Call] = []
        for ref in refs:
            calls += (ref.call("Accessible", m) for m in ("GetRole", "GetState", "GetChildren"))
            calls.append(ref.call("Component", "GetExtents", "u", WINDOW_COORDINATES))
        answers = iter(await self.link.ask(calls))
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

    async def _read_spine(self) -> list[Actor]:
        actors = await self.read(self._spine)
        if actors and actors[1].children[:1] == (actors[2].ref,):
            return actors
        actors = await self.read([self.link.root])
        while len(actors) < 4 and actors[-1].children:
            actors += await self.read(actors[-1].children[:1])
        actors = actors[1:] if len(actors) == 4 else []
        self._spine = [actor.ref for actor in actors]
        return actors


def _is_free(stage: frozenset[str], windows: frozenset[str]) -> bool:
    """A menu or a dialog takes the focus from the stage. The overview only hides the windows."""
    return "focused" in stage and "visible" in windows
