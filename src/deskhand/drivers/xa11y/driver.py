"""The driver that is made of xa11y and a `System`."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence

import psutil

from deskhand.drivers.bare import BareAccess
from deskhand.drivers.base import App, AppAccess, AppUse, not_responding
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.xa11y.app import Xa11yApp, explained
from deskhand.drivers.xa11y.input import Xa11yInput
from deskhand.drivers.xa11y.messages import Cause, Ping
from deskhand.drivers.xa11y.system import System
from deskhand.drivers.xa11y.user_activity import IdleClock
from deskhand.drivers.xa11y.worker_client import Failed, WorkerClient

_UNSUPPORTED = {
    Capability.IDENTITY: "xa11y gives elements no identity, so they are known by role and name",
    Capability.SECRET_LENGTH: "xa11y reads some as empty whatever they hold",
    Capability.TEXT_SELECTION: "xa11y does not report them",
    Capability.CLIPBOARD: "this driver has no calls for that",
}


class Xa11yDriver:
    clipboard = None

    def __init__(self, worker: WorkerClient, system: System) -> None:
        self._worker = worker
        self._system = system
        self.name = system.name
        self.screen = system.screen
        self.cursor = system.cursor
        self.window_manager = system.window_manager
        self.no_tree_advice = system.no_tree_advice
        self.activity = IdleClock(system)
        self.input = Xa11yInput(system, self.activity)
        self.accessibility = _Accessibility(self._worker, system)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        return {**self._system.unsupported, **_UNSUPPORTED}

    async def findings(self) -> Sequence[Finding]:
        return await self._system.findings()

    async def recent_apps(self) -> Sequence[AppUse]:
        return await self._system.recent_apps()

    async def is_composing(self) -> bool:
        """Never known to be: these systems are sent characters, and not keys."""
        return False

    @property
    def is_connected(self) -> bool:
        return self._system.is_connected

    async def close(self) -> None:
        await self._worker.close()
        await self._system.close()


class _Accessibility:
    def __init__(self, worker: WorkerClient, system: System) -> None:
        self._worker = worker
        self._system = system
        self._known: dict[int, Xa11yApp] = {}

    async def apps(self, *, ping: bool = False) -> list[App]:
        """The system's list of apps. xa11y's own asks every app, and a frozen one holds it up."""
        self._known = {pid: app for pid, app in self._known.items() if psutil.pid_exists(pid)}
        windows = [window for window in await self._system.screen.windows() if window.program]
        apps = {w.pid: App(w.pid, w.program, bundle_id=w.bundle_id) for w in windows}
        apps |= {app.pid: app for app in self._system.apps()}
        return [await self._pinged(app) if ping else app for app in apps.values()]

    async def access(self, app: App) -> AppAccess:
        if app.pid not in self._known:
            quirks = await self._system.admit(app.pid)
            try:
                await self._worker.call(Ping(app.pid))
            except TimeoutError:
                raise not_responding(app) from None
            except Failed as failure:
                if failure.cause is Cause.NO_PERMISSION:
                    raise explained(failure, app) from None
                return BareAccess(app, quirks)
            self._known.setdefault(app.pid, Xa11yApp(app, self._worker, self._system, quirks))
        return self._known[app.pid]

    async def _pinged(self, app: App) -> App:
        try:
            with contextlib.suppress(Failed):
                await self._worker.call(Ping(app.pid))
        except TimeoutError:
            return dataclasses.replace(app, responding=False)
        return app
