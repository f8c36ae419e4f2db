"""Whatever ends Deskhand, the person's keyboard and their apps are left working."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest
from support.agent import Driven, connect
from support.waiting import eventually, is_alive

# It stops itself with Ctrl and Shift down.
HOLDING = """
import asyncio, os, signal, sys
from deskhand.drivers.base import Quirks
from deskhand.drivers.choice import open_driver
from deskhand.drivers.gestures import Gestures
from deskhand.keys import Modifier

async def main():
    driver = await open_driver(os.environ)
    [window] = await driver.screen.windows(int(sys.argv[1]))
    await driver.input.activate(window)
    devices = await driver.input.devices(window, Quirks(), addressed=False)
    async with Gestures(devices, lambda: asyncio.sleep(0)).holding([Modifier.CTRL, Modifier.SHIFT]):
        os.kill(os.getpid(), signal.SIGSTOP)

asyncio.run(main())
"""
SIGNALS = [signal.SIGKILL, signal.SIGTERM]


@pytest.fixture
def doomed(desktop):
    with connect(desktop.env, "--tools", "indexed") as agent:
        yield agent


def freeze_when(agent, start, condition):
    """Repeat a call until the server is caught, stopped, in the state that is wanted."""
    call = start()

    def caught():
        nonlocal call
        call = start() if call.done() else call
        if not condition():
            return False
        os.kill(agent.pid, signal.SIGSTOP)
        if not (still := condition()):
            os.kill(agent.pid, signal.SIGCONT)
        return still

    eventually(caught, pause=0)


@pytest.mark.parametrize("toolkit", ["gtk4"])
@pytest.mark.parametrize("number", SIGNALS)
def test_a_drag_is_let_go(doomed, form, xserver, number):
    app = Driven(doomed, form.pid, "button Save")
    path = {"from_x": 81, "from_y": 243, "to_x": 300, "to_y": 243}
    freeze_when(
        doomed, lambda: doomed.start("drag", app=app.app, **path), lambda: xserver.held()[1]
    )
    os.kill(doomed.pid, number)
    os.kill(doomed.pid, signal.SIGCONT)
    eventually(lambda: xserver.held() == ([], 0))


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_keys_are_released_and_the_keymap_restored(doomed, form, xserver):
    keymap = xserver.keymap()
    app = Driven(doomed, form.pid, "button Save")

    def both():
        return xserver.held()[0] and xserver.keymap() != keymap

    app.click("list item Apple")
    freeze_when(doomed, lambda: doomed.start("type_text", app=app.app, text="世A" * 2000), both)
    os.kill(doomed.pid, signal.SIGKILL)
    eventually(lambda: xserver.held() == ([], 0) and xserver.keymap() == keymap)


@pytest.mark.parametrize("toolkit", ["qt"])
def test_held_modifiers_are_released(desktop, form, xserver):
    xserver.window(form.pid)
    command = [sys.executable, "-c", HOLDING, str(form.pid)]
    with subprocess.Popen(command, env=desktop.env) as holding:
        try:
            eventually(lambda: len(xserver.held()[0]) == 2)
        finally:
            holding.kill()
    eventually(lambda: xserver.held() == ([], 0))


@pytest.mark.parametrize("toolkit", ["gtk3"])
@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_a_gtk3_dialog_takes_a_persons_keys_after_deskhand_has_gone(desktop, form, xserver, ending):
    with connect(desktop.env, "--tools", "indexed") as agent:
        app = Driven(agent, form.pid, "button Review")
        app.click("button Review", click_method="accessibility")
        assert app.state().lines("text field Comment")
        watchdog = the_watchdog(desktop, form)
        if ending == "kill":
            os.kill(agent.pid, signal.SIGKILL)
    xserver.activate(xserver.windows(form.pid)[-1])
    xserver.person_types("mine")
    eventually(lambda: form["dialog"] == {"comment": "mine"})
    assert watchdog.is_running()
    xserver.person_presses(0xFF1B)
    eventually(lambda: form["dialog"] is None)
    eventually(lambda: not is_alive(watchdog))
    xserver.activate(xserver.window(form.pid))
    xserver.person_types("on")
    eventually(lambda: form["name"] == "on")


def the_watchdog(desktop, form):
    """The newest on this desktop, once it has left its parent."""

    def watchdogs():
        found = []
        for process in psutil.process_iter(["cmdline", "environ", "create_time"]):
            here = (process.info["environ"] or {}).get("XAUTHORITY") == desktop.env["XAUTHORITY"]
            if here and "watchdog" in " ".join(process.info["cmdline"]):
                with contextlib.suppress(psutil.Error, ProcessLookupError):
                    is_new = process.info["create_time"] >= psutil.Process(form.pid).create_time()
                    if is_new and os.getsid(process.pid) != process.pid:
                        found.append(process)
        return found

    return eventually(watchdogs)[0]
