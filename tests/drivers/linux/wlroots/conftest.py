"""These tests have a sway desktop of their own."""

import contextlib

import pytest
from support.agent import Driven, connect
from support.apps import Fixture
from support.target_sway import Person, SwaySeat

from deskhand.headless.desktop import PrivateDesktop


@pytest.fixture(scope="module")
def desktop():
    with PrivateDesktop(compositor="sway") as private:
        yield private


@pytest.fixture(scope="module")
def agents(desktop):
    with contextlib.ExitStack() as stack:
        known = {}

        def agent_in(mode):
            if mode not in known:
                flags = ("--tools", "indexed,screen", "--input", mode)
                known[mode] = stack.enter_context(connect(desktop.env, *flags))
            return known[mode]

        yield agent_in


@pytest.fixture
def agent(agents, mode):
    return agents(mode)


@pytest.fixture
def seat(desktop):
    return SwaySeat(desktop)


@pytest.fixture
def person(desktop):
    with contextlib.closing(Person(desktop)) as someone:
        yield someone


@pytest.fixture
def toolkit():
    return "gtk3"


@pytest.fixture
def app(agent, form, seat):
    seat.window(form.pid)
    return Driven(agent, form.pid, "button Review")


@pytest.fixture
def cover(desktop, seat, form):
    seat.window(form.pid)
    with Fixture(desktop, ["cover.py"]) as fixture:
        seat.activate(seat.window(fixture.pid))
        yield fixture
