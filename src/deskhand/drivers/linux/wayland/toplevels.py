"""The windows of Wayland apps, as the apps themselves describe them: a title and a size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deskhand.drivers.base import IN_VIEW
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref
from deskhand.drivers.linux.atspi.toolkits import CHROMIUM, GTK3, OTHER, Toolkit
from deskhand.drivers.linux.atspi.walk import Walker
from deskhand.drivers.linux.wayland.margins import Spare
from deskhand.drivers.linux.wayland.window_source import Layer, Owner
from deskhand.tree.geometry import Rect

_POPUP_ROLES = {"menu", "popup menu", "tool tip"}
_SCALES = (1, 2, 3)
# How far down the tree the shadow ends.
_CONTENT_DEPTHS = ((GTK3, 1), (CHROMIUM, 3))
_MOST_CHILDREN = 32


@dataclass(frozen=True)
class Toplevel:
    """A window as its own app describes it."""

    ref: Ref
    title: str
    size: tuple[int, int]
    content: Rect
    """The part of that size which is not shadow."""
    toolkit: Toolkit
    states: frozenset[str] = frozenset()

    def fitting(self, pid: int, layers: Sequence[Layer]) -> list[str]:
        """The keys of the layers that it may be. Where owners are told, the best of its app's."""
        if not any(layer.owner for layer in layers):
            return [layer.key for layer in layers if self.spare_in(layer.surface)]
        ranks = {
            layer.key: (owner.title == self.title, self.size in {owner.content[2:], surface[2:]})
            for layer in layers
            if (owner := layer.owner) and owner.pid == pid and not owner.is_popup
            if (surface := layer.surface)
        }
        best = max(ranks.values(), default=())
        return [key for key, rank in ranks.items() if rank == best and any(rank)]

    def spare_in(self, surface: Rect) -> tuple[Spare, int] | None:
        """The window's margins and scale on a surface. None if the sizes do not fit."""
        for scale in _SCALES:
            (width, odd_x), (height, odd_y) = (divmod(side, scale) for side in surface[2:])
            spare = Spare(width - self.size[0], height - self.size[1])
            if not (odd_x or odd_y) and (not any(spare) or spare.suits(self.toolkit)):
                return spare, scale
        return None

    def bounds_in(self, surface: Rect, tops: Mapping[Spare, int]) -> Rect | None:
        """The box of the window's content on a surface, given the measured top margins."""
        if not (found := self.spare_in(surface)):
            return None
        spare, scale = found
        top = tops.get(spare, spare.top(self.toolkit))
        x, y, *size = (side * scale for side in self.content.moved(spare.across // 2, top))
        return Rect(surface.x + x, surface.y + y, *size)


def as_told(key: str, owner: Owner) -> Toplevel:
    """The window of an app that has no tree, as the compositor tells of it."""
    whole = owner.content._replace(x=0, y=0)
    states = frozenset(["active"] * owner.is_active)
    return Toplevel(Ref("", key), owner.title, (whole.width, whole.height), whole, OTHER, states)


async def read(connection: AppConnection) -> list[Toplevel]:
    found = []
    walker = Walker(connection)
    for top in await walker.top_levels(await walker.listed_windows()):
        if top.extents and top.extents.area and not _is_popup(top, connection.toolkit):
            whole = top.extents._replace(x=0, y=0)
            content = await _content(connection, top.ref, top.extents) or whole
            size = (whole.width, whole.height)
            states = top.states
            if connection.toolkit.hides_active_dialogs and await _holds_the_focus(walker, top):
                states |= {"active"}
            found.append(Toplevel(top.ref, top.name, size, content, connection.toolkit, states))
    return found


async def _holds_the_focus(walker: Walker, top: AtspiElement) -> bool:
    """Whether it is a dialog that does not say it is active, and has a focused widget."""
    if top.role == "frame" or "active" in top.states:
        return False
    await walker.descend([top], set(), IN_VIEW, popups=False)
    return any("focused" in element.states for element in top.walk())


def _is_popup(top: AtspiElement, toolkit: Toolkit) -> bool:
    """Whether it is a popup, which the reader finds. Chromium's are frames, some never shown."""
    if not top.name and (toolkit.draws_own_popups or top.role == "window"):
        return True
    return top.role in _POPUP_ROLES


async def _content(connection: AppConnection, top: Ref, extents: Rect) -> Rect | None:
    """The window without its shadow, which GTK 3 and Chromium count in. None if it has none."""
    level = [top]
    for _ in range(next((n for toolkit, n in _CONTENT_DEPTHS if toolkit is connection.toolkit), 0)):
        lists = await connection.ask([ref.call("Accessible", "GetChildren") for ref in level])
        level = [ref for refs in lists for ref in map(as_ref, refs or ()) if ref][:_MOST_CHILDREN]
        answers = await connection.ask([connection.extents(ref) for ref in level])
        parts = [part for answer in answers if answer and (part := Rect(*answer).overlap(extents))]
        if parts and (content := parts[0].union(*parts)) != extents:
            return content.moved(-extents.x, -extents.y)
    return None
