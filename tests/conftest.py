import asyncio
import contextlib
import time

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")

from support.agent import Driven, connect  # noqa: E402
from support.apps import TOOLKITS, Fixture, form_command  # noqa: E402
from support.browser import Browser, need_chromium, put_on_path  # noqa: E402
from support.memory import Desk, start_form  # noqa: E402
from support.virtual_time import VirtualTimeLoop  # noqa: E402

from deskhand import runtime  # noqa: E402
from deskhand.drivers import choice  # noqa: E402
from deskhand.drivers.memory import MemoryDriver  # noqa: E402
from deskhand.settings import COMPOSITOR_VARIABLE  # noqa: E402
from deskhand.sight import reader  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=15)


def pytest_addoption(parser):
    parser.addoption("--target", action="append", help="Where tests/conformance runs. Repeatable.")
    parser.addoption("--toolkit", action="append", help="Its forms, if not the target's own.")
    parser.addoption("--quick", action="store_true", help="No desktop, and fewer examples.")


def pytest_configure(config):
    settings.load_profile("quick" if config.getoption("quick") else "seeded")
    config.add_cleanup(put_on_path())


def needs_desktop(item):
    return bool({"desktop", "stage"} & set(item.fixturenames) or item.get_closest_marker("desktop"))


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if needs_desktop(item)])
        items[:] = [item for item in items if not needs_desktop(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A test that starts a desktop without saying so fails, and so `--quick` stays quick."""
    with pytest.MonkeyPatch.context() as patch:
        if not needs_desktop(item):
            patch.setenv(COMPOSITOR_VARIABLE, "none, since this test has no desktop mark")
        return (yield)


@pytest.fixture
def memory(monkeypatch, tmp_path_factory):
    """A desktop in memory, which is then the one that any engine in this process opens."""
    driver, folder = MemoryDriver(), tmp_path_factory.mktemp("runtime")
    monkeypatch.setenv(reader.SWITCH, "off")
    monkeypatch.setattr(choice, "find_desktop", dict)
    monkeypatch.setattr(choice, "open_driver", lambda _: driver.connect())
    monkeypatch.setattr(runtime, "user_folder", lambda **_: folder)
    return driver


@pytest.fixture
def desk(memory, monkeypatch, tmp_path):
    """An engine and its clients on that desktop, in virtual time."""
    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner, monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", runner.get_loop().now)
        env = {"XDG_CONFIG_HOME": str(tmp_path)}
        with contextlib.closing(Desk(memory, runner, env, tmp_path)) as opened:
            yield opened


@pytest.fixture
def pad(desk):
    """The form, in memory."""
    return start_form(desk.driver)


@pytest.fixture(scope="session")
def desktop():
    # This file is loaded on macOS and Windows too.
    from deskhand.headless.desktop import PrivateDesktop

    with PrivateDesktop() as private:
        yield private


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Headless Chromium, for Deskhand's own pages."""
    need_chromium()
    with contextlib.closing(Browser(tmp_path_factory.mktemp("profile"))) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def xserver(desktop):
    from support.xserver import XServer

    with contextlib.closing(XServer(desktop)) as server:
        yield server


@pytest.fixture(scope="session")
def agents(desktop):
    """Gives the one client that has a given set of flags."""
    with contextlib.ExitStack() as stack:
        known = {}

        def agent_with(*flags):
            if flags not in known:
                known[flags] = stack.enter_context(connect(desktop.env, *flags))
            return known[flags]

        yield agent_with


@pytest.fixture
def mode():
    """The `--input` of `agent`. A module or a test overrides it."""
    return "takeover"


@pytest.fixture
def agent(agents, mode):
    return agents("--tools", "indexed", "--input", mode)


@pytest.fixture(params=TOOLKITS)
def toolkit(request):
    return request.param


@pytest.fixture
def form_env():
    return {}


@pytest.fixture
def form(desktop, toolkit, form_env):
    command = form_command(toolkit, form_env.get("FORM_ROWS", 40))
    with Fixture(desktop, command, **form_env) as fixture:
        fixture.tell("state")
        yield fixture


@pytest.fixture
def app(agent, form, xserver):
    # An app has its tree before a busy window manager has put it on the screen.
    xserver.window(form.pid)
    return Driven(agent, form.pid, "button Review")


@pytest.fixture
def cover(desktop, xserver, form):
    """The person's window, in front of the form and with the focus."""
    xserver.window(form.pid)
    with Fixture(desktop, ["cover.py"]) as fixture:
        fixture.window = xserver.window(fixture.pid)
        xserver.activate(fixture.window)
        yield fixture


@pytest.fixture
def oddities(desktop):
    with Fixture(desktop, ["oddities.py"]) as fixture:
        fixture.tell("state")
        yield fixture


@pytest.fixture
def odd(agent, oddities):
    return Driven(agent, oddities.pid, "button Crash")
