import contextlib

import pytest
from support.agent import connect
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
