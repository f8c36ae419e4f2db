"""What every driver must do, on each target that `--target` names.

With no `--target`, each test runs on a sample of the usual targets' toolkits and modes, which
follows from its name. `scripts/test-matrix` runs them all.

A test is skipped where it needs something that the driver has declared that it cannot do: by its
`needs` mark, or because Deskhand refused for that very reason.
"""

import contextlib
import dataclasses
import subprocess
import zlib

import pytest
from support import targets
from support.agent import DESKHAND, Agent, Driven, connect, without_clients
from support.apps import Fixture, form_command

from deskhand.drivers.capabilities import Capability


def pytest_generate_tests(metafunc):
    cases, wants, named = [], metafunc.fixturenames, metafunc.config.getoption("target")
    only = metafunc.definition.get_closest_marker("one_toolkit")
    turn = zlib.crc32(metafunc.function.__name__.encode())
    for name in named or targets.DEFAULT:
        target, rows = targets.find(name), []
        for toolkit in ("qt",) if only else metafunc.config.getoption("toolkit") or target.toolkits:
            if "editor" in wants and toolkit in {"firefox", "swing"}:
                continue
            polite = ["polite"] if toolkit in target.polite else []
            modes = polite if "cover" in wants else ["takeover"]
            if "both_modes" in wants:
                modes += polite
            rows += [[(name, toolkit, mode) for mode in modes]] if modes else []
        if not named:
            # Every third toolkit, each in one mode.
            rows = rows[turn % min(len(rows), 3) :: 3] if rows else rows
            rows = [[row[(turn // 2 + number) % len(row)]] for number, row in enumerate(rows)]
        cases += [case for row in rows for case in row]
    metafunc.parametrize(("target", "toolkit", "mode"), cases, ids=map("-".join, cases))


@pytest.fixture
def toolkit():
    """Hides the general fixture's parameters: each target has toolkits of its own."""


class Stage:
    """One target, open."""

    def __init__(self, name, stack):
        self.target, self._stack, self._agents = targets.find(name), stack, {}
        self.desktop = stack.enter_context(self.target.desktop())
        self.env = self.desktop.env | dict(self.target.variables)
        make = self.target.seat
        self.seat = make and stack.enter_context(contextlib.closing(make(self.desktop)))
        env = without_clients(self.env, self.desktop.folder)
        said = subprocess.run([DESKHAND, "doctor"], env=env, capture_output=True)
        self.doctor = said.stdout.decode()
        self.lacks = {c for c in Capability if f"limit: cannot {c}: " in self.doctor}

    def agent(self, *flags):
        if flags not in self._agents:
            self._agents[flags] = self._stack.enter_context(connect(self.env, *flags))
            self.target.consent(self.desktop, self.seat, self._agents[flags])
        return self._agents[flags]


@dataclasses.dataclass
class Excusing(Agent):
    lacks: set

    def attempt(self, tool, **arguments):
        reply = super().attempt(tool, **arguments)
        for capability in self.lacks:
            if f"Deskhand cannot {capability} on " in reply.text:
                pytest.skip(f"the driver cannot {capability}")
        return reply


@pytest.fixture(scope="session")
def stages():
    with contextlib.ExitStack() as stack:
        known = {}

        def stage_of(name):
            if name not in known:
                known[name] = Stage(name, stack)
            return known[name]

        yield stage_of


@pytest.fixture(autouse=True)
def stage(request, stages, target, toolkit, mode):
    opened = stages(target)
    for mark in request.node.iter_markers("needs"):
        for capability in opened.lacks.intersection(mark.args):
            pytest.skip(f"the driver cannot {capability}")
    return opened


@pytest.fixture
def desktop(stage):
    return stage.desktop


@pytest.fixture
def agents(stage, mode):
    def agent_for(tools):
        agent = stage.agent("--tools", tools, "--input", mode)
        return Excusing(agent.portal, agent.client, agent.pid, stage.lacks)

    return agent_for


@pytest.fixture
def text(stage, toolkit):
    """Something to type."""
    if toolkit == "swing":
        return "Grüße 世界"
    return "Hi, there ~" if Capability.ANY_TEXT in stage.lacks else "Grüße 世界 🙂"


@pytest.fixture
def form(stage, toolkit):
    """Afterwards, no key may be down or changed."""
    keyboard = stage.seat and stage.seat.keyboard_state()
    with Fixture(stage.desktop, form_command(toolkit)) as fixture:
        fixture.tell("state")
        if stage.seat:
            # An app has its tree before a busy window manager has put it on the screen.
            stage.seat.window(fixture.pid)
        yield fixture
        assert keyboard == (stage.seat and stage.seat.keyboard_state())


@pytest.fixture
def cover(stage, form):
    """The person's window, in front and with the focus. Afterwards all must be as they left it."""
    with Fixture(stage.desktop, ["cover.py"]) as fixture:
        stage.seat.activate(stage.seat.window(fixture.pid))
        found = stage.seat.arrangement()
        yield fixture
        assert stage.seat.arrangement() == found
        assert fixture.tell("state") == {"text": "", "clicks": 0}


@pytest.fixture
def both_modes(request, mode):
    """The test runs alone on the desktop, and politely from behind a person's window."""
    if mode == "polite":
        request.getfixturevalue("cover")


@pytest.fixture
def app(agents, form):
    return Driven(agents("indexed"), form.pid, "button Review")
