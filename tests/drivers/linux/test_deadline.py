"""A display server that stops answering costs a call its deadline, and never the event loop."""

import asyncio
import contextlib

import psutil
import pytest
from support.apps import Fixture, form_command
from support.waiting import is_alive

from deskhand.drivers.base import Quirks
from deskhand.drivers.choice import open_driver, open_listener
from deskhand.drivers.gestures import Gestures
from deskhand.drivers.linux import deadline
from deskhand.errors import NoDesktop
from deskhand.headless.desktop import PrivateDesktop
from deskhand.waiting import poll_until

pytestmark = pytest.mark.desktop
SERVERS = {"x11": "Xvfb", "sway": "sway"}


@contextlib.contextmanager
def with_its_server(compositor):
    """A new desktop, and its display server's process."""

    def is_server(process):
        # Some of what starts a desktop ends at once.
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.name() == SERVERS[compositor] and is_alive(process)

    before = set(psutil.Process().children(recursive=True))
    with PrivateDesktop(compositor=compositor) as desktop:
        started = (p for p in psutil.Process().children(recursive=True) if p not in before)
        # A parent is listed before its children, which have its name until they have started.
        yield desktop, next(filter(is_server, started))


@pytest.fixture(scope="module", params=SERVERS)
def stage(request):
    """A desktop of these tests' own, its display server's process, and a form on it."""
    with (
        with_its_server(request.param) as (desktop, server),
        Fixture(desktop, form_command("qt")) as form,
    ):
        yield desktop, server, form


@contextlib.contextmanager
def stopped(server):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(deadline, "_seconds", 0.3)
        server.suspend()
        try:
            yield
        finally:
            server.resume()


@contextlib.asynccontextmanager
async def driving(desktop, form):
    driver = await open_driver(desktop.env)
    try:
        (window,) = await poll_until(lambda: driver.screen.windows(form.pid), 30)
        await driver.input.activate(window)
        yield driver, window
    finally:
        await driver.close()


async def errors_of(calls):
    """They run at once, so one that blocked the loop would hang the test."""
    return [str(error) for error in await asyncio.gather(*calls, return_exceptions=True)]


def test_every_call_ends_in_an_error_and_all_works_again_afterwards(stage):
    desktop, server, form = stage

    async def run():
        async with driving(desktop, form) as (driver, window):
            devices = await driver.input.devices(window, Quirks(), addressed=False)
            use, screen = Gestures(devices, lambda: asyncio.sleep(0)), driver.screen
            assert await poll_until(lambda: screen.capture(window), 30)
            with stopped(server):
                errors = await errors_of(
                    [
                        *(screen.windows(), screen.everything(), screen.monitors()),
                        *(screen.capture(window), screen.capture_area(window.bounds)),
                        *(driver.input.arrangement(), driver.input.activate(window)),
                        *(driver.activity.idle_seconds(), open_driver(desktop.env)),
                        *(use.move(window.bounds.centre), use.type("lost")),
                    ]
                )
            assert [error for error in errors if "gave no answer" not in error] == []
            assert driver.is_connected
            assert [w.handle for w in await screen.windows(form.pid)] == [window.handle]
            assert await screen.capture(window)
            await use.type("kept")

    asyncio.run(run())
    assert form["name"] == "kept"


def test_a_socket_that_fills_up_is_given_up_and_a_new_driver_works(stage):
    desktop, server, form = stage

    async def run():
        async with driving(desktop, form) as (driver, _):
            with stopped(server):
                errors = await errors_of(driver.screen.monitors() for _ in range(5000))
                assert [error for error in errors if "gave no answer" not in error] == []
                assert not driver.is_connected
        async with driving(desktop, form) as (driver, _):
            assert await driver.screen.monitors()

    asyncio.run(run())


def test_a_server_that_ends_is_no_desktop(stage):
    desktop, server, form = stage

    async def run():
        async with driving(desktop, form) as (driver, window):
            server.kill()
            await poll_until(lambda: not driver.is_connected, 30)
            for call in (driver.screen.windows(), driver.screen.capture_area(window.bounds)):
                with pytest.raises(NoDesktop, match="has stopped"):
                    await call

    asyncio.run(run())


def test_the_recorders_listener_misses_its_deadline_and_listens_on():
    async def run(env, server):
        with contextlib.closing(await open_listener(env, [])) as listener:
            await listener.follow([])
            with stopped(server):
                errors = await errors_of([listener.take(), open_listener(env, [])])
            return errors, await listener.finish()

    with with_its_server("x11") as (desktop, server):
        errors, events = asyncio.run(run(desktop.env, server))
    assert (["gave no answer" in error for error in errors], events) == ([True, True], [])
