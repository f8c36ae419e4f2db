import contextlib

import pytest
from support.agent import Stepping
from support.apps import Fixture


@pytest.fixture
def show(desktop, agents):
    """Start an app of tests/apps, and open it with the step tools once it shows a text."""
    with contextlib.ExitStack() as stack:

        def opened(command, shows="Ready"):
            app = Stepping(agents("--tools", "steps", "--input", "takeover"))
            app.fixture = stack.enter_context(Fixture(desktop, command))
            app.open(app.fixture.pid, shows)
            return app

        yield opened
