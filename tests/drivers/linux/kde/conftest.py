import contextlib

import pytest
from support.agent import connect
from support.apps import Fixture, form_command
from support.kde import KdeDesktop, KdePerson


@pytest.fixture
def desktop():
    with KdeDesktop() as private:
        yield private


@pytest.fixture
def person(desktop):
    with contextlib.closing(KdePerson(desktop)) as seated:
        yield seated


@pytest.fixture
def new_agent(desktop):
    with contextlib.ExitStack() as stack:
        yield lambda mode="takeover": stack.enter_context(
            connect(desktop.env, "--tools", "indexed,steps", "--input", mode)
        )


@pytest.fixture
def agent(person, new_agent):
    person.allow_always()
    return new_agent()


@pytest.fixture
def start(desktop, person):
    """Starts an app from tests/apps, or a toolkit's form, and gives it the focus."""
    with contextlib.ExitStack() as stack:

        def started(what, **env):
            command = [what] if what.endswith(".py") else form_command(what)
            fixture = stack.enter_context(Fixture(desktop, command, **env))
            fixture.tell("state")
            fixture.window = person.window(fixture.pid)
            person.activate(fixture.window)
            return fixture

        yield started
