"""The table of routes: how each kind of input reaches an app. It is pure."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto

from deskhand.drivers.base import Quirks
from deskhand.drivers.capabilities import Capability
from deskhand.engine.commands import ClickMethod
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.settings import InputMode, Settings
from deskhand.tree.nodes import Node, Verb
from deskhand.tree.roles import TEXT_ENTRIES, Role

_WITH_ALT = {"space", "Tab", "Escape", "F4"}
_WITH_CTRL_ALT = {"Left", "Right", "Up", "Down", "Delete", "Tab"}


class Route(StrEnum):
    """A way for input to reach an app, from the least intrusive to the most."""

    ACCESSIBILITY = auto()
    WINDOW = auto()
    """Events addressed to the window."""
    FOREGROUND = auto()
    """The real pointer and keyboard."""


@dataclass(frozen=True)
class Routes:
    """The routes of one app, on one desktop and under one client's settings.

    The accessibility route comes first wherever a node's `can` offers it. These say what is used
    where it does not, or where the app turns it down.
    """

    quirks: Quirks
    unsupported: Collection[Capability]
    settings: Settings

    @property
    def keys(self) -> Route:
        is_reluctant = self.quirks.keys_on_request and not self._is_background
        return self._addressed_if(self.quirks.window_keys and not is_reluctant)

    @property
    def wheel(self) -> Route:
        return self._addressed_if(self.quirks.window_wheel)

    @property
    def move(self) -> Route:
        """For a hover or a drag, in which apps ask where the real pointer is."""
        return Route.FOREGROUND

    def needs_front(self, chord: Chord) -> bool:
        """Whether the app obeys this shortcut only while it is in front."""
        return self.quirks.shortcuts_need_front and self.quirks.command in chord.modifiers

    def is_window_managers(self, chord: Chord) -> bool:
        """Whether most desktops keep this chord for themselves, as they do Alt+F4."""
        held = set(chord.modifiers) - {Modifier.SHIFT}
        if self.quirks.command is Modifier.SUPER:
            return held == {Modifier.SUPER} and chord.key in {"Tab", "space"}
        if Modifier.SUPER in held or chord.key == "Super_L":
            return True
        is_alt = held == {Modifier.ALT} and chord.key in _WITH_ALT
        return is_alt or (held == {Modifier.ALT, Modifier.CTRL} and chord.key in _WITH_CTRL_ALT)

    def click(self, method: ClickMethod = ClickMethod.AUTO) -> Route:
        """The route of the pointer. Raises if `method` rules it out."""
        route = self._addressed_if(self.quirks.window_clicks)
        match method:
            case ClickMethod.ACCESSIBILITY:
                raise Refused(
                    "click_method 'accessibility' found nothing to press here. Use 'auto'."
                )
            case ClickMethod.APP_POST:
                if route is not Route.WINDOW and not self.quirks.clicks_on_request:
                    raise Refused(
                        "click_method 'app_post' is unavailable: this app ignores it. Use 'auto'."
                    )
                return Route.WINDOW
            case ClickMethod.GLOBAL:
                if not self.settings.global_clicks:
                    raise Refused("click_method 'global' needs --input takeover. Use 'auto'.")
                return Route.FOREGROUND
        return route

    def click_verb(self, node: Node, item: Node | None, method: ClickMethod) -> Verb | None:
        """What stands in for a left click on the accessibility route, if anything does.

        `item` is the row or tab that the click would select.
        """
        if method not in {ClickMethod.AUTO, ClickMethod.ACCESSIBILITY}:
            return None
        if Verb.PRESS in node.can:
            return Verb.PRESS
        if node.role in TEXT_ENTRIES and Verb.FOCUS in node.can:
            return Verb.FOCUS
        # Selecting a row does less than a click, which may also open it. It serves if no click can.
        cannot_click = self._is_background and self.click() is Route.FOREGROUND
        if item and Verb.SELECT in item.can and (item.role is Role.TAB or cannot_click):
            return Verb.SELECT
        return None

    @property
    def _is_background(self) -> bool:
        return self.settings.input is InputMode.BACKGROUND

    def _addressed_if(self, app_takes_it: bool) -> Route:
        if app_takes_it and Capability.WINDOW_INPUT not in self.unsupported:
            return Route.WINDOW
        return Route.FOREGROUND
