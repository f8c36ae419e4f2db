"""The parts that all input on an X display works with."""

from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.user_activity import X11UserActivity
from deskhand.drivers.linux.x11.windows import Windows


class X11Context:
    def __init__(self, x: XConnection, watchdog: Watchdog) -> None:
        self.x = x
        self.watchdog = watchdog
        self.windows = Windows(x)
        self.activity = X11UserActivity(x)
