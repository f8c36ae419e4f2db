"""Clients and apps on the desktop in memory, for tests that need no real one."""

import asyncio
import json
from dataclasses import dataclass

from deskhand.drivers.memory import Widget
from deskhand.engine import Engine, Session
from deskhand.settings import Choices, Guards, Request, Settings
from deskhand.toolsets.opening import open_toolbox
from deskhand.tree.nodes import State
from deskhand.tree.roles import Role
from support.agent import Agent, Driven, Reply, Stepping

FRUIT = ["Apple", "Banana", "Cherry", *(f"Fruit {number}" for number in range(3, 40))]


def widget(role, name="", *children, states="", **fields):
    return Widget(
        Role(role), name, list(children), states=set(map(State, states.split())), **fields
    )


def start_form(driver, name="form", **options):
    """The form of tests/apps. A press of Save or of a menu's entry shows in its status."""

    def report(label):
        return lambda: setattr(status, "name", f"{label} {len(app.presses)}")

    def review():
        close = widget("button", "Close", on_press=app.close_window)
        app.open_dialog("Review order", widget("text_field", "Comment"), close)

    entries = (widget("menu_item", n, on_press=report(n)) for n in ("Save", "Print", "Export"))
    sizes = (widget("menu_item", size) for size in ("Small", "Medium", "Large"))
    status = widget("static_text", "Ready")
    app = driver.start(
        name,
        widget("menu_bar", "", widget("menu_item", "File", *entries)),
        widget("text_field", "Name"),
        widget("text_field", "Email", accept=lambda text: text[:30]),
        widget("text_field", "Password", states="secret"),
        widget("text_area", "Notes"),
        widget("spin_button", "Quantity", value="0", limits=(0, 100)),
        widget("combo_box", "Size", *sizes, value="Small"),
        widget("check_box", "Subscribe"),
        widget("list", "Fruit", *(widget("list_item", n) for n in FRUIT), rows_in_view=5),
        widget("button", "Order", on_press=report("Order")),
        widget("button", "Send", on_press=report("Send")),
        widget("button", "Inert"),
        widget("button", "Delete", states="disabled"),
        widget("button", "Review", on_press=review),
        status,
        **options,
    )
    return app


def open_save_dialog(app, verb="Save"):
    """Open a file dialog, and give its name field."""
    accept = widget("button", verb, states="default", on_press=app.close_window)
    files = widget("list", "Files", widget("list_item", "old.txt"))
    field = widget("text_field", "File name")
    app.open_dialog("Choose", widget("button", "Parent Directory"), files, field, accept)
    return field


@dataclass
class MemoryAgent(Agent):
    """A client whose calls go straight to its toolbox, which is `client`."""

    ask: object = None

    def start(self, tool, **arguments):
        """Make a call without waiting for it. It runs while the desk does."""

        async def call():
            result = await self.client.call(tool, json.loads(json.dumps(arguments)), self.ask)
            return Reply(result.text, result.is_error, result.image)

        return self.portal.get_loop().create_task(call())

    def attempt(self, tool, **arguments):
        return self.portal.get_loop().run_until_complete(self.start(tool, **arguments))


class Desk:
    """One engine on the desktop in memory, which its clients share as those of a host do."""

    def __init__(self, driver, runner, env, folder):
        self.driver, self.env, self.folder = driver, env, folder
        self._runner, self._toolboxes = runner, []
        self.engine = self.run(Engine.open(env))

    def run(self, work):
        return self._runner.get_loop().run_until_complete(work)

    def wait(self, seconds):
        self.run(asyncio.sleep(seconds))

    def later(self, seconds, script):
        self._runner.get_loop().call_later(seconds, script)

    def session(self, **guards):
        choices = Choices("takeover", guards=Guards(**guards))
        return Session(self.engine, Settings.choose({}, choices, private=False))

    def agent(self, input="takeover", ask=None, trace=None, **guards):
        choices = Choices(input, guards=Guards(**guards))
        tools = ("steps", "indexed", "screen")
        request = Request(tools, self.env, str(self.folder), choices, trace=trace)
        self._toolboxes.append(toolbox := open_toolbox(request, self.engine))
        return MemoryAgent(self._runner, toolbox, 0, ask)

    def indexed(self, app, **options):
        return Driven(self.agent(**options), app.pid, "standard window|dialog")

    def steps(self, app, **options):
        stepping = Stepping(self.agent(**options))
        stepping.call("open", pid=app.pid, activate=False)
        return stepping

    def close(self):
        for toolbox in self._toolboxes:
            self.run(toolbox.close())
        self.run(self.engine.close())
