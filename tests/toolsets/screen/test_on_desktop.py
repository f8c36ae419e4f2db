"""The screen tools, on a desktop with two monitors."""

import contextlib
import hashlib
import json
import signal

import pytest
from support.agent import Pointing, connect
from support.apps import Fixture
from support.waiting import eventually
from support.xserver import XServer

from deskhand.headless.desktop import PrivateDesktop

NAMES = "status observe ax_tree click move type shortcut scroll drag"
ONE_TOOLKIT = pytest.mark.parametrize("toolkit", ["gtk3"])


@pytest.fixture(scope="module")
def desktop():
    with PrivateDesktop((1900, 800)) as private:
        yield private


@pytest.fixture(scope="module")
def xserver(desktop):
    with contextlib.closing(XServer(desktop)) as server:
        server.run("xrandr", "--setmonitor", "*left", "1000/250x800/200+0+0", "none")
        # GTK knows only of the monitor with the output, and keeps its menus on that one.
        server.run("xrandr", "--setmonitor", "right", "900/250x700/200+1000+100", "screen")
        yield server


@pytest.fixture(scope="module")
def agent(desktop, xserver):
    with connect(desktop.env, "--tools", "screen") as client:
        yield client


@pytest.fixture
def screen(agent, form, xserver):
    xserver.run("xdotool", "windowmove", "--sync", xserver.window(form.pid), 1200, 150)
    eventually(lambda: "Review" in agent.attempt("computer_use_ax_tree", app_id=form.pid).text)
    return Pointing(agent, display=2)


def test_the_displays_and_a_capture_of_one(agent):
    assert [tool.name for tool in agent.tools()] == [
        f"computer_use_{name}" for name in NAMES.split()
    ]
    status = Pointing(agent).call("status")
    assert (status["display_count"], status["primary_display_id"]) == (2, 1)
    assert status["input_mutation_state"] == "enabled"
    assert status["topology"]["displays"][1]["origin_y"] == 100
    reply = agent.call("computer_use_observe", display_id=2)
    assert reply.image.size == (900, 700)
    assert json.loads(reply.text)["image_sha256"] == hashlib.sha256(reply.png).hexdigest()


def test_the_form_is_filled_in_by_coordinates_on_the_second_monitor(screen, form, xserver):
    screen.act("click", **screen.at(form.pid, "Name"))
    screen.act("type", text="old")
    screen.act("shortcut", keys=["A", "Ctrl"])
    screen.act("type", text="Grüße 世界 🙂")
    for title in ("Subscribe", "Banana", "Size", "Large", "Password"):
        screen.act("click", **screen.at(form.pid, title))
    screen.act("type", text="hunter-two")
    assert screen.act("click", **screen.at(form.pid, "Save"))["status"] == "dispatched"
    screen.act("scroll", **screen.at(form.pid, "Banana"), delta_y=200)
    box = screen.bounds(form.pid, "Volume")
    y = box["y"] + box["height"] // 2
    grip = box["x"] + {34: 12, 10: 0}.get(box["height"], 7)
    screen.act("drag", **screen.grid(grip, y, "start_"), **screen.grid(grip + 130, y, "end_"))
    screen.act("move", **screen.grid(1300, 170))
    state = form.tell("state")
    assert (state["name"], state["subscribe"], state["fruit"]) == ("Grüße 世界 🙂", True, "Banana")
    assert (state["size"], state["password"], state["events"]) == ("Large", "hunter-two", ["Save"])
    assert (state["scroll"] > 0, state["volume"] > 30, xserver.pointer()) == (
        True,
        True,
        (1300, 170),
    )
    assert "hunter" not in json.dumps(screen.call("ax_tree"))


@ONE_TOOLKIT
def test_a_capture_is_good_for_one_action_and_a_refusal_does_not_spend_it(screen, form, xserver):
    save, overtaken, lease = screen.at(form.pid, "Save"), screen.lease(), screen.lease()
    assert screen.code("click", **overtaken, **save) == "STALE_CAPTURE"
    for wrong in ({"x": 1000}, {"intent": " "}, {"extra": 1}, {"topology_version": "1"}):
        assert screen.code("click", **lease | save | wrong) == "INVALID_ARGUMENT"
    assert screen.code("scroll", **lease, **save) == "INVALID_ARGUMENT"
    xserver.run("xrandr", "--setmonitor", "third", "100/25x100/25+1800+0", "none")
    assert screen.code("click", **lease, **save) == "STALE_TOPOLOGY"
    xserver.run("xrandr", "--delmonitor", "third")
    screen.call("click", **lease, **save)
    assert screen.code("click", **lease, **save) == "STALE_CAPTURE"
    assert form["events"] == ["Save"]


@ONE_TOOLKIT
def test_the_other_error_codes(screen, form, desktop, xserver):
    assert screen.code("teleport") == "UNKNOWN_TOOL"
    assert screen.code("observe", display_id=7) == "TARGET_UNREACHABLE"
    assert screen.code("ax_tree", app_id="nobody") == "TARGET_UNREACHABLE"
    assert screen.code("click", **screen.lease(), x=999, y=999) == "TARGET_UNREACHABLE"
    assert screen.code("shortcut", **screen.lease(), keys=["ctrl", "a", "b"]) == "IPC_ERROR"
    screen.act("click", **screen.at(form.pid, "Email"))
    assert screen.code("type", **screen.lease(), text="x" * 40) == "HOST_ERROR"
    with Fixture(desktop, ["oddities.py"]) as oddities:
        xserver.run("xdotool", "windowmove", "--sync", xserver.window(oddities.pid), 100, 100)
        left = Pointing(screen.agent)
        eventually(
            lambda: "Freeze" in left.agent.attempt("computer_use_ax_tree", app_id=oddities.pid).text
        )
        assert (
            left.code("click", **left.lease(), **left.at(oddities.pid, "Freeze"))
            == "ACTION_OUTCOME_UNKNOWN"
        )
        oddities.process.signal(signal.SIGCONT)
        assert oddities["presses"] == ["Freeze"]
