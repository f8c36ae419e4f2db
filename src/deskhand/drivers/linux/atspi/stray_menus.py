"""Finds the open menus that nothing lists as its child, such as Qt's context menus."""

from deskhand.drivers.base import IN_VIEW
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.walk import MENUS, Walker

_MOST_REMEMBERED = 200


class StrayMenus:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._shown: dict[Ref, None] = {}
        """The objects that have lately come to show, the earliest first."""

    def note_showing(self, source: Ref, *, shows: bool) -> None:
        self._shown.pop(source, None)
        if shows:
            self._shown[source] = None
        if len(self._shown) > _MOST_REMEMBERED:
            del self._shown[next(iter(self._shown))]

    async def adopt(self, tops: list[AtspiElement]) -> None:
        """Hang each at the end of the front window. A submenu comes later, and is in its menu."""
        seen = {element.ref for top in tops for element in top.walk()}
        strays = [tops[0].child(ref) for ref in self._shown if ref not in seen] if tops else []
        for menu in await self._walker.look_up(strays):
            if menu.role in MENUS and "showing" in menu.states and menu.ref not in seen:
                await self._walker.descend([menu], seen, IN_VIEW, popups=True)
                tops[0].children += [menu] if menu.children else []
