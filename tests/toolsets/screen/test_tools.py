"""The screen tools' captures, codes and limits."""

import asyncio
import json

import pytest
from support.agent import Pointing

from deskhand.drivers.base import Monitor
from deskhand.toolsets.screen import captures, topology
from deskhand.toolsets.screen.tools import BoundedTree
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role


@pytest.fixture
def screen(desk, pad):
    return Pointing(desk.agent())


def test_the_topology_version_is_the_contracts():
    monitor = Monitor(1, Rect(0, 0, 1920, 1080), True, scale=2)
    assert topology.version([monitor]).endswith(
        "7275400fc06a64d3e67dad36ddfff2a9390c8adee90c0ceabb46715c2f403fe3"
    )
    assert topology.to_screen(monitor, 500, 999) == (960, 1078)


def test_captures_that_overlap(desk, screen, monkeypatch):
    """The capture is held back until all three calls have begun."""
    gate, capture = asyncio.Event(), desk.driver.capture_area

    async def held(area):
        await gate.wait()
        return await capture(area)

    monkeypatch.setattr(desk.driver, "capture_area", held)
    calls = [screen.agent.start("computer_use_observe") for _ in range(3)]
    desk.run(calls[2])
    gate.set()
    codes = [json.loads(desk.run(call).text).get("error", {}).get("code") for call in calls]
    assert codes == ["STALE_OPERATION", None, "CAPTURE_BUSY"]


def test_a_capture_runs_out(desk, pad, screen):
    order, capture = screen.at(pad.pid, "Order"), screen.lease()
    desk.wait(captures.CAPTURE_SECONDS)
    assert (screen.code("click", **capture, **order), pad.presses) == ("STALE_CAPTURE", [])


def test_return_follows_the_text_and_the_wheel_turns_both_ways(pad, screen):
    screen.act("click", **screen.at(pad.pid, "Name"))
    screen.act("type", text="Ada", press_enter=True)
    reply = screen.act("scroll", **screen.at(pad.pid, "Banana"), delta_y=70, delta_x=-70)
    assert pad.inputs == ["left click", *"Ada", "Return", "wheel down", "wheel left"]
    assert reply["effect"] == "confirmed"


@pytest.mark.parametrize(
    ("width", "depth", "name"), [(600, 1, "a"), (1, 12, "a"), (1, 1, "a" * 300)]
)
def test_the_tree_is_bounded_and_says_so(width, depth, name):
    node = Node("", Role.BUTTON, name)
    for _ in range(depth):
        node = Node("", Role.GROUP, children=(node,) * width)
    bounded = BoundedTree(10)
    text = json.dumps(bounded.add(node, 1))
    assert (bounded.truncated, bounded.count, bounded.depth) == (
        True,
        text.count('"id"'),
        min(depth + 1, 10),
    )
    assert bounded.count <= 500
    assert "a" * 254 not in text
