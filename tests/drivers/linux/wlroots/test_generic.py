"""A wlroots compositor that does not tell where its windows are: sway, with its socket hidden."""

from pathlib import Path

import pytest
from support.agent import Driven, connect
from support.apps import Fixture


@pytest.mark.parametrize("toolkit", ["qt"])
def test_it_takes_actions_and_keys_and_no_position_is_guessed(desktop, form, seat):
    socket = Path(desktop.env["SWAYSOCK"])
    seat.env = desktop.env | {"SWAYSOCK": str(socket.rename(socket.with_name("hidden")))}
    seat.window(form.pid)
    with connect(desktop.env, "--tools", "indexed") as agent:
        app = Driven(agent, form.pid, "button Review")
        app.do("type_text", text="Grüße 世界")
        assert app.click("button Save").png is None
        assert "only sway tells where" in app.fails("click", x=20, y=375)
        with Fixture(desktop, ["cover.py"]) as cover:
            seat.activate(seat.window(cover.pid))
            assert "Ask the person to click" in app.fails("press_key", key="x")
            assert cover["text"] == ""
    assert (form["name"], form["events"]) == ("Grüße 世界", ["Save"])
