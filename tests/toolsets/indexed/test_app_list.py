"""Apps with bundle ids: how they are named, guarded and listed."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.base import App, AppUse, Window
from deskhand.engine import RunningApp, match_app
from deskhand.engine.guards import objection
from deskhand.errors import AppNotFound
from deskhand.settings import Guards
from deskhand.toolsets.indexed.app_list import render
from deskhand.tree.geometry import Rect


def entry(pid, name, bundle_id="", title=None):
    box = Rect(0, 0, 9, 9)
    windows = () if title is None else (Window(pid, pid, title, box, box, box),)
    return RunningApp(App(pid, name, bundle_id=bundle_id), name.lower(), windows)


def use(name, day, uses=None):
    return AppUse(name, f"org.example.{name}", date(2026, 7, day), uses)


RUNNING = [
    entry(1, "Bare", title=""),
    entry(2, "Mail", "org.example.Mail", "About org.example.Pad"),
    entry(3, "Pad", "org.example.Pad", "Draft"),
]


def test_an_app_is_named_by_its_whole_bundle_id_in_any_case():
    assert [match_app(q, RUNNING).pid for q in ("org.example.Pad", "ORG.example.pad")] == [3, 3]
    with pytest.raises(AppNotFound, match=r'Did you mean "org\.example\.Mail"'):
        match_app("org.example.Mai", RUNNING)


def test_the_list_goes_by_front_running_day_uses_and_name():
    recent = [
        use("Mail", 3, 2),
        use("Pad", 1, 12),
        use("Old", 2),
        use("Zip", 4, 1),
        use("Zap", 4, 9),
    ]
    assert render(RUNNING, recent, 3) == [
        "Pad — org.example.Pad [frontmost, running, last-used=2026-07-01, uses=12, pid=3, "
        "window=Draft]",
        "Mail — org.example.Mail [running, last-used=2026-07-03, uses=2, pid=2, "
        "window=About org.example.Pad]",
        "Bare -- bare [running, pid=1, window=untitled]",
        "Zap — org.example.Zap [last-used=2026-07-04, uses=9]",
        "Zip — org.example.Zip [last-used=2026-07-04, uses=1]",
        "Old — org.example.Old [last-used=2026-07-02]",
    ]


@given(st.lists(st.builds(use, st.text("ab\n\u2028", max_size=3), st.integers(1, 14)), max_size=30))
def test_every_running_app_and_at_most_ten_others_get_one_line_each(recent):
    lines = "\n".join(render(RUNNING, recent, None)).splitlines()
    assert ["[running" in line for line in lines[:3]] == [True] * 3
    assert len(lines) == 3 + min(len({item.bundle_id for item in recent} - {"org.example.Pad"}), 10)


def test_the_use_of_a_guarded_app_is_not_told(desk):
    desk.driver.uses = [use("Mail", 3), use("Old", 2), use("KeePassXC", 2), use("Zip", 1)]
    listed = desk.agent(denied=("org.example.mail", "Old")).call("list_apps").text
    assert listed == "Zip — org.example.Zip [last-used=2026-07-01]"


@pytest.mark.parametrize(
    "name",
    [
        *("com.1password.1password", "com.1password.safari", "com.agilebits.onepassword7"),
        *("com.bitwarden.desktop", "com.dashlane.dashlanephonefinal", "COM.LASTPASS.lastpass"),
        *("com.nordsec.nordpass", "me.proton.pass.electron", "me.proton.pass.catalyst"),
        *("com.apple.Passwords", "com.apple.keychainaccess", "com.apple.SecurityAgent"),
        *("com.apple.LocalAuthentication.UIAgent", "com.apple.loginwindow"),
        *("KeePass.exe", "Consent.EXE", "CredentialUIBroker.exe", "LogonUI.exe", "credwiz.exe"),
    ],
)
def test_a_vault_or_prompt_is_guarded_whatever_it_is_called_on_screen(name):
    names = entry(1, "Coffre", name).names
    assert "holds passwords" in objection(Guards(), names)
    assert not objection(Guards(allowed=(name,)), names)


@pytest.mark.parametrize(
    "name", ["xdg-desktop-por", "com.apple.UserNotificationCenter", "universalAccessAuthWarn"]
)
def test_nothing_lets_an_agent_answer_a_request_for_permission(name):
    assert "asks the person for permissions" in objection(Guards(allowed=(name,)), [name])


def test_a_program_is_named_with_or_without_its_extension():
    assert "is denied" in objection(Guards(denied=("notepad",)), ["Notepad.exe"])
    assert not objection(Guards(), ["com.apple.TextEdit", "com.apple.finder", "explorer.exe"])
