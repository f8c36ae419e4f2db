import contextlib
import os

import pytest
from support.apps import Fixture, form_command

# scripts/test-gnome and scripts/test-kde set these.
_SCRIPTS = {"gnome": "DESKHAND_TEST_PORTALS", "kde": "DESKHAND_TEST_KDE"}
collect_ignore = [folder for folder, variable in _SCRIPTS.items() if variable not in os.environ]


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
