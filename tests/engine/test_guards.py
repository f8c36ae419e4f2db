"""Which apps are guarded, and that a guard holds in every toolset."""

import pytest
from support.agent import Pointing

from deskhand.config.loading import load_config
from deskhand.engine.guards import objection
from deskhand.errors import Forbidden, Refused
from deskhand.settings import NO_CHOICES, Guards


@pytest.mark.parametrize(
    ("guards", "says"),
    [
        ({"denied": ("FORM", "mousepad")}, "is denied"),
        ({"allowed": ("KeePassXC",)}, "is not among"),
        ({"read_only": True}, "read-only"),
    ],
)
def test_a_guard_holds_in_every_toolset(desk, pad, guards, says):
    order, screen = desk.indexed(pad).last.id("button Order"), Pointing(desk.agent())
    point, box = screen.at(pad.pid, "Order"), screen.bounds(pad.pid, "Order")
    agent = desk.agent(**guards)
    opened = agent.attempt("open", pid=pad.pid)
    replies = [
        agent.attempt("click", app=pad.pid, element_index=order),
        opened if opened.is_error else agent.attempt("step", step={"click": "Order"}),
        agent.attempt("computer_use_click", **Pointing(agent).lease(), **point),
    ]
    assert all(says in reply.text for reply in replies)
    with pytest.raises((Forbidden, Refused), match=says):
        desk.run(desk.session(**guards).launch(["mousepad"], 0))
    pixel = agent.call("computer_use_observe").image.getpixel((box["x"] + 99, box["y"] + 9))
    assert (pad.inputs, max(pixel) < 16) == ([], "read_only" not in guards)


def test_a_config_file_guards_too_and_a_project_can_only_tighten(tmp_path):
    (tmp_path / "deskhand").mkdir()
    (tmp_path / "deskhand/config.yaml").write_text("denyApps: [mail]\nreadOnly: true")
    (tmp_path / "deskhand.config.yaml").write_text(
        "allowApps: [keepassxc, mail, pad]\ndenyApps: bank\nreadOnly: false"
    )
    guards = load_config({"XDG_CONFIG_HOME": str(tmp_path)}, tmp_path).completed(NO_CHOICES).guards
    apps = ("keepassxc", "mail", "bank", "other", "pad")
    assert [app for app in apps if not objection(guards, [app])] == ["pad"]
    assert guards.read_only


@pytest.mark.parametrize(
    "name",
    [
        "1Password",
        "com.bitwarden.desktop",
        "com.lastpass.LastPass",
        "gcr-prompter",
        "i3lock",
        "consent.exe",
        "polkit-gnome-authentication-agent-1",
        "org.gnome.seahorse.Application",
        "SecurityAgent",
        "xscreensaver",
    ],
)
def test_vaults_prompts_and_lock_screens_are_known_on_every_system(name):
    assert objection(Guards(), [name])
    assert not objection(Guards(), ["xclock", "Blocks", "mousepad"])
