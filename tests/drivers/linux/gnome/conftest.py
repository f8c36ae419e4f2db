import contextlib

import pytest
from support.agent import Driven, connect
from support.gnome import GnomeDesktop
from support.gnome_person import GnomePerson
from support.target_gnome import consent


@pytest.fixture(scope="session")
def desktop():
    with GnomeDesktop() as private:
        yield private


@pytest.fixture(scope="session")
def person(desktop):
    with contextlib.closing(GnomePerson(desktop)) as seated:
        yield seated


@pytest.fixture(autouse=True)
def nothing_is_left(person):
    yield
    person.withdraw_consent()
    assert (person.keyboard_state(), person.dialog()) == (0, [])


@pytest.fixture
def new_agent(desktop, person):
    """Gives a client that has been allowed the screen and the devices, unless it is a stranger."""
    with contextlib.ExitStack() as stack:

        def start(*flags, mode="takeover", stranger=False):
            flags = ("--tools", "indexed,screen", "--input", mode, *flags)
            agent = stack.enter_context(connect(desktop.env, *flags))
            if not stranger:
                consent(desktop, person, agent)
            return agent

        yield start


@pytest.fixture
def agent(new_agent):
    return new_agent()


@pytest.fixture
def drive():
    return lambda agent, form: Driven(agent, form.pid, "button Review")
