"""What the xa11y driver needs of an operating system, because xa11y does not offer it.

Every point and rectangle here is in xa11y's coordinates, so that they agree with its elements.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from deskhand.drivers.base import (
    App,
    AppUse,
    Cursor,
    Devices,
    Quirks,
    Screen,
    Window,
    WindowManager,
)
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.tree.geometry import Point, Rect


class System(Protocol):
    name: str
    no_tree_advice: str
    unsupported: Mapping[Capability, str]

    @property
    def screen(self) -> Screen: ...
    @property
    def cursor(self) -> Cursor: ...
    @property
    def window_manager(self) -> WindowManager | None: ...

    @property
    def is_connected(self) -> bool: ...

    async def findings(self) -> Sequence[Finding]:
        """What `doctor` says of this system, such as its permissions. It changes nothing."""

    def apps(self) -> Sequence[App]:
        """The running apps. Those with a window may be left out: they are found by it."""

    async def recent_apps(self) -> Sequence[AppUse]: ...

    def is_working(self, pid: int) -> bool:
        """Whether an app is using the processor at this instant."""

    async def admit(self, pid: int) -> Quirks:
        """Make an app ready for its first read, or raise `Refused` if it is out of reach."""

    def is_secret(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        """Whether a text field, of which xa11y gives these, hides what is typed in it.

        `raw` also has `has_value`. It is called off the event loop, and may wait for the app.
        """

    def addressed_devices(self, window: Window) -> Devices:
        """Devices whose events go to the window or its process alone."""

    def real_devices(self, window: Window, sent: Callable[[], None]) -> Devices:
        """The real devices; xa11y's assume a US layout. `sent` runs after each event."""

    async def active(self) -> int | None:
        """The handle of the window that has the keyboard."""

    async def activate(self, window: Window) -> None:
        """Return once the window is in front with the keyboard, or raise `Refused`."""

    async def pointer(self) -> Point: ...
    async def put_pointer(self, point: Point) -> None: ...

    async def idle_seconds(self) -> float:
        """The time since any input, Deskhand's real input too; 0 while a key or button is down."""

    async def close(self) -> None: ...
