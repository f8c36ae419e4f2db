"""Locks from before menus had one shape still find their elements and their screens."""

import json
import shutil
import subprocess

import pytest
from support.agent import DESKHAND
from support.apps import APPS


@pytest.mark.desktop
def test_a_spec_through_gtk_3s_menus_replays_with_no_judge(released):
    folder = released / "menus"
    for name in ("editor_gtk.py", "form_model.py"):
        shutil.copy(APPS / name, folder)
    command = [DESKHAND, "run", "editor.yaml", "--headless", "--mode", "no-judge"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [step["status"] for step in json.loads(done.stdout)["steps"]] == ["pass"] * 29
