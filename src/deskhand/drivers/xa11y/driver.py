"""Puts the portable driver together."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

import psutil

from deskhand.drivers.bare import BareAccess
from deskhand.drivers.base import App, AppAccess, AppUse, not_responding
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.xa11y.app import Xa11yApp, explained
from deskhand.drivers.xa11y.input import Xa11yInput
from deskhand.drivers.xa11y.system import System
from deskhand.drivers.xa11y.worker_client import Failed, WorkerClient

_UNSUPPORTED = {
    Capability.IDENTITY: "xa11y gives elements no identity, so they are known by role and name",
    Capability.SECRET_LENGTH: "xa11y reads some as empty whatever they hold",
    Capability.TEXT_SELECTION: "xa11y does not report them",
}


class Xa11yDriver:
    is_connected = True

    def __init__(self, env: Mapping[str, str], system: System) -> None:
        self._line = WorkerClient(env)
        self._system = system
        self.name = system.name
        self.screen = system.screen
        self.cursor = system.cursor
        self.input = Xa11yInput(system)
        self.accessibility = _Accessibility(self._line, system)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        return {**self._system.unsupported, **_UNSUPPORTED}

    async def findings(self) -> Sequence[Finding]:
        return self._system.findings()

    async def recent_apps(self) -> Sequence[AppUse]:
        return await self._system.recent_apps()

    def connected(self) -> AbstractContextManager[None]:
        return contextlib.nullcontext()

    def close(self) -> None:
        self._line.close()
        self._system.close()


class _Accessibility:
    def __init__(self, line: WorkerClient, system: System) -> None:
        self._line = line
        self._system = system
        self._known: dict[int, Xa11yApp] = {}

    async def apps(self, *, ping: bool = False) -> list[App]:
        """From the system: xa11y's own list asks every app, and one that is frozen holds it up."""
        self._known = {pid: app for pid, app in self._known.items() if psutil.pid_exists(pid)}
        windows = [window for window in self._system.screen.windows() if window.program]
        apps = {w.pid: App(w.pid, w.program, bundle_id=w.bundle_id) for w in windows}
        apps |= {app.pid: app for app in self._system.apps()}
        return [await self._pinged(app) if ping else app for app in apps.values()]

    async def access(self, app: App) -> AppAccess:
        if app.pid not in self._known:
            access = Xa11yApp(app, self._line, self._system)
            try:
                await self._line.call("ping", app.pid)
            except TimeoutError:
                raise not_responding(app) from None
            except Failed as failure:
                if failure.kind == "PermissionDeniedError":
                    raise explained(failure, app) from None
                return BareAccess(app, access.quirks)
            self._known[app.pid] = access
        return self._known[app.pid]

    async def _pinged(self, app: App) -> App:
        try:
            with contextlib.suppress(Failed):
                await self._line.call("ping", app.pid)
        except TimeoutError:
            return dataclasses.replace(app, responding=False)
        return app
