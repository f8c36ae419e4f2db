"""The tray of a private desktop, with apps that hide in it."""

import pytest
from support.apps import APPS, SYSTEM_PYTHON

import deskhand

pytestmark = pytest.mark.desktop


@pytest.mark.parametrize("toolkit", ["qt", "gtk"])
def test_an_app_is_brought_back_from_the_tray_and_quit_from_its_menu(toolkit, tmp_path):
    with deskhand.Desktop(headless=True) as desktop:
        app = desktop.launch([SYSTEM_PYTHON, APPS / "tray.py", toolkit], cwd=tmp_path)
        app.window("close")
        app.click("the tray icon")
        app.click("Sync")
        app.rightclick("the tray icon")
        app.click("Quit")
    assert (tmp_path / "events").read_text().split() == ["Sync", "Quit"]
