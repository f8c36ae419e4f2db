"""The accessibility bus, less the desktop's own programs."""

from deskhand.drivers.base import App, AppAccess
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.errors import Forbidden
from deskhand.tree.text import quoted


class WaylandAccessibility:
    """Listing the apps also brings the list of windows up to date."""

    def __init__(self, windows: WindowList) -> None:
        self._windows = windows

    async def apps(self, *, ping: bool = False) -> list[App]:
        apps = await self._windows.bus.apps(ping=ping)
        await self._windows.refresh()
        return [app for app in apps if not self._windows.apps.is_withheld(app.pid)]

    async def access(self, app: App) -> AppAccess:
        if self._windows.apps.is_withheld(app.pid):
            raise Forbidden(
                f"{quoted(app.name)} asks the person for their consent, so Deskhand neither reads "
                "nor touches it. Ask the person to answer it."
            )
        return await self._windows.bus.access(app)
