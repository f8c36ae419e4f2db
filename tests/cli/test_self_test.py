"""`deskhand doctor --self-test`, on Mousepad."""

import json
import subprocess
from pathlib import Path

from support.agent import DESKHAND, without_clients


def self_test(desktop, folder, editor):
    """Run it where the only editor is one that opens files so."""
    (shared := folder / "shared").mkdir()
    for entry in Path("/usr/share").iterdir():
        if entry.name != "applications":
            (shared / entry.name).symlink_to(entry)
    (entries := shared / "applications").mkdir()
    (entries / "mousepad.desktop").write_text(f"[Desktop Entry]\nName=Mousepad\nExec={editor}\n")
    env = without_clients(desktop.env, folder) | {"XDG_DATA_DIRS": str(shared)}
    command = [DESKHAND, "doctor", "--self-test"]
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
    return done, (folder / "deskhand-self-test.json").read_text()


def test_the_editor_saves_what_was_typed(desktop, tmp_path):
    done, report = self_test(desktop, tmp_path, "mousepad --disable-server %F")
    assert done.returncode == 0, done.stdout
    steps = [(step["step"], step["error"]) for step in json.loads(report)["steps"]]
    assert steps == [(name, None) for name in ("launch", "fill", "type", "menu", "save")]


def test_another_document_is_neither_touched_nor_reported(desktop, tmp_path):
    (diary := tmp_path / "diary.txt").write_text("Dear journal")
    done, report = self_test(desktop, tmp_path, f"sh -c 'mousepad --disable-server {diary}' %F")
    assert (done.returncode, diary.read_text()) == (1, "Dear journal")
    assert "FAIL  self-test fill" in done.stdout
    assert not any(word in report for word in ("diary", "journal", str(tmp_path)))
