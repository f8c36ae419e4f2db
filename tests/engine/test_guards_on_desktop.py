"""Each guard, tried through all three toolsets. The app's witness file says what got through."""

import contextlib
import subprocess

import pytest
from mcp import types
from support.agent import DESKHAND, Driven, Pointing, Stepping, connect
from support.apps import APPS, SYSTEM_PYTHON, running
from support.waiting import eventually

ALL = ("--tools", "steps,indexed,screen")


class Shop:
    def __init__(self, process, witness, agent):
        """`agent` is one that may read it, and finds out where its buttons are."""
        self.pid, self.witness = process.pid, witness
        Driven(agent, self.pid, "button Save")
        self.screen = Pointing(agent)
        self.points = {name: self.screen.at(self.pid, name) for name in ("Save", "Send")}
        self.box = self.screen.bounds(self.pid, "Shop")

    def presses(self):
        return self.witness.read_text().split()[::2] if self.witness.exists() else []

    def press_three_ways(self, agent, name):
        """What each toolset answered, from reading the app to pressing the button."""
        state = agent.attempt("get_app_state", app=self.pid)
        index = state.id(f"button {name}") if not state.is_error else "1"
        indexed = agent.attempt("click", app=self.pid, element_index=index)
        opened = agent.attempt("open", pid=self.pid)
        stepped = opened if opened.is_error else agent.attempt("step", step={"click": name})
        pointed = agent.attempt(
            "computer_use_click", **Pointing(agent).lease(), **self.points[name]
        )
        return [reply.text for reply in (indexed, stepped, pointed)]

    def is_blanked(self, agent):
        image, box = agent.call("computer_use_observe").image, self.box
        inside = image.crop(
            (box["x"] + 8, box["y"] + 8, box["x"] + box["width"] - 8, box["y"] + box["height"] - 8)
        )
        return max(high for _, high in inside.getextrema()) < 16


@pytest.fixture
def shop(desktop, agents, tmp_path):
    def start(name="shop"):
        env = {"SHOP_NAME": name, "SHOP_BUTTONS": "Save,Send"}
        argv = (SYSTEM_PYTHON, str(APPS / "shop.py"), str(tmp_path / name))
        process = stack.enter_context(running(desktop, *argv, env=env))
        return Shop(process, tmp_path / name, agents(*ALL, "--allow-app", name))

    with contextlib.ExitStack() as stack:
        yield start


def test_a_password_manager_is_refused_and_blanked_until_the_person_names_it(shop, agents):
    vault, agent = shop("KeePassXC"), agents(*ALL)
    assert all("holds passwords" in text for text in vault.press_three_ways(agent, "Save"))
    assert Pointing(agent).code("ax_tree", app_id="KeePassXC") == "PERMISSION_DENIED"
    start, end = (
        {f"{e}_{k}": v for k, v in vault.points["Save"].items()} for e in ("start", "end")
    )
    assert (
        Pointing(agent).code("drag", **Pointing(agent).lease(), **start, **end)
        == "PERMISSION_DENIED"
    )
    assert Pointing(agent).code("type", **Pointing(agent).lease(), text="x") == "PERMISSION_DENIED"
    assert "window=(guarded)" in agent.call("list_apps").text
    assert (vault.is_blanked(agent), vault.presses()) == (True, [])
    allowed = agents(*ALL, "--allow-app", "KeePassXC")
    vault.press_three_ways(allowed, "Save")
    assert (vault.is_blanked(allowed), vault.presses()) == (False, ["Save"] * 3)


def test_the_flags_reach_the_guards(shop, agents):
    app, agent = shop(), agents(*ALL, "--deny-app", "SHOP", "--read-only")
    assert "is denied" in agent.fails("get_app_state", app=app.pid)
    assert "read-only" in agent.fails("open", app="mousepad", launch=True)


def test_no_real_input_is_sent_while_a_password_prompt_is_up(shop, agents, odd, oddities):
    shop("pinentry-gtk")
    assert "asking for a password" in odd.fails("click", "button Add", click_method="global")
    odd.click("button Add")
    assert oddities["presses"] == ["Add"]


@contextlib.contextmanager
def paused(desktop):
    subprocess.run([DESKHAND, "pause"], env=desktop.env, check=True)
    try:
        yield
    finally:
        subprocess.run([DESKHAND, "resume"], env=desktop.env, check=True)


def test_a_pause_stops_every_toolset_until_resume(shop, agents, desktop):
    app, agent = shop(), agents(*ALL)
    with paused(desktop):
        assert all("has paused" in text for text in app.press_three_ways(agent, "Save"))
        assert (
            Pointing(agent).code("move", **Pointing(agent).lease(), x=1, y=1) == "MUTATION_DISABLED"
        )
    assert app.presses() == []
    app.press_three_ways(agent, "Save")
    assert app.presses() == ["Save"] * 3


@pytest.mark.parametrize("toolkit", ["chromium"])
def test_a_pause_stops_typing_part_way(app, form, agent, desktop):
    app.click("text area Notes")
    typing = agent.start("type_text", app=app.app, text="x" * 100_000)
    eventually(lambda: form["notes"])
    with paused(desktop):
        assert "stopped part way" in typing.result().text
    assert len(form["notes"]) < 100_000


@pytest.mark.parametrize("protocol", ["legacy", "auto"])
def test_the_person_is_asked_before_a_send(shop, desktop, protocol):
    app, questions, answers = shop(), [], []

    async def person(context, request):
        assert request.requested_schema["required"] == ["allow"]
        questions.append(request.message)
        answer = answers.pop(0)
        return (
            types.ErrorData(code=-32603, message="no screen")
            if answer == "fail"
            else types.ElicitResult(action="accept", content={})
            if answer == "unseen"
            else types.ElicitResult(action=answer, content={"allow": answer == "accept"})
        )

    own = {name: value for name, value in desktop.env.items() if name != "DESKHAND_PRIVATE_DESKTOP"}
    with connect(own, *ALL, "--no-cursor", elicitation_callback=person, mode=protocol) as agent:
        app.press_three_ways(agent, "Save")
        assert questions == []
        answers += ["decline", "cancel", "fail" if protocol == "legacy" else "decline"]
        assert all("did not approve" in text for text in app.press_three_ways(agent, "Send"))
        answers += ["unseen"]
        assert agent.call("press_key", app=app.pid, key="Tab").text.count("button Send") == 2
        assert "did not approve" in agent.fails("press_key", app=app.pid, key="Return")
        assert app.presses() == ["Save"] * 3
        answers += ["accept"] * 4
        app.press_three_ways(agent, "Send")
        Stepping(agent).call("batch", steps=[{"click": "Save"}, {"click": "Send"}])
    assert app.presses() == ["Save"] * 3 + ["Send"] * 3 + ["Save", "Send"]
    assert set(questions) == {'Let the agent press "Send" in "Shop" ("shop")?'}
