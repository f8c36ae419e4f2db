"""Forms with awkward habits, driven by steps. The form says what really happened."""

import contextlib

import pytest
from support import habits
from support.agent import Stepping
from support.apps import Fixture


@pytest.fixture(params=habits.TOOLKITS)
def toolkit(request):
    return request.param


@pytest.fixture
def show(desktop, xserver, agents, mode, toolkit):
    """Opens a form of some controls, and gives it with a client. A polite one is behind a cover."""
    with contextlib.ExitStack() as stack:

        def opened(*controls):
            form = stack.enter_context(habits.open_form(desktop, toolkit, controls))
            form.tell("state")
            window = xserver.window(form.pid)
            if mode == "polite":
                form.cover = stack.enter_context(Fixture(desktop, ["cover.py"]))
                window = form.cover.window = xserver.window(form.cover.pid)
            xserver.activate(window)
            app = Stepping(agents("--tools", "steps,indexed", "--input", mode))
            app.open(form.pid, "Ready", activate=False)
            return form, app

        yield opened
