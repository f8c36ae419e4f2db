"""What a compositor may tell of where its windows are, and perhaps whose they are."""

from typing import NamedTuple, Protocol

from deskhand.tree.geometry import Rect


class Owner(NamedTuple):
    """What KWin tells of a window, and GNOME Shell does not."""

    pid: int
    title: str
    content: Rect
    frame: Rect
    is_active: bool
    is_modal: bool
    is_maximized: bool
    is_popup: bool


class Layer(NamedTuple):
    """A window as the compositor knows it."""

    key: str
    surface: Rect
    shown: bool = True
    """False if it is minimized or on another workspace."""
    owner: Owner | None = None


class Stack(NamedTuple):
    """The compositor's windows at one moment."""

    layers: tuple[Layer, ...] = ()
    """From the top down."""
    is_free: bool = False
    """Whether the windows are in their places, with no overview, menu, dialog or lock over them."""


class WindowSource(Protocol):
    """A desktop's way to the places of its windows. `WindowList` matches them to apps."""

    name: str

    @property
    def is_answering(self) -> bool:
        """Whether the latest `stack` reached it."""

    async def stack(self) -> Stack: ...

    async def order(self) -> list[str] | None:
        """The layers' keys from the bottom up, or None while the desktop itself has the keyboard.

        It is asked before every key, so it must be quick.
        """

    async def keyboard(self) -> int | None:
        """The process that gets the keys: 0 for none, and None if the desktop does not tell."""

    async def overlays(self) -> list[Rect]:
        """What the desktop itself draws over the windows, such as bars and notifications."""
