"""The guides and the tutorial, followed as they are written."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.agent import DESKHAND

ROOT = Path(__file__).parents[2]
pytestmark = [pytest.mark.desktop, pytest.mark.timeout(240)]


def follow(page, folder):
    """Save each spec under the name in its first line, and give what the last command prints."""
    env = os.environ | {
        "PATH": f"{Path(DESKHAND).parent}:{os.environ['PATH']}",
        "HOME": str(folder),
    }
    env.pop("CLAUDE_CONFIG_DIR", None)
    for language, text in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text()):
        if language == "yaml":
            (folder / text.split()[1]).write_text(text)
            continue
        options = {"cwd": folder, "env": env, "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-ec", text], **options)
        assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_agents_guide_saves_a_file_and_sets_a_client_up(tmp_path):
    follow("agent-guide.md", tmp_path)
    assert (tmp_path / "list.txt").read_text() == "Buy milk"
    assert "--headless" in (tmp_path / ".claude.json").read_text()


def test_the_testers_guide_leads_to_a_replay_and_a_report(tmp_path):
    assert "(replayed)" in follow("tester-guide.md", tmp_path)
    assert "Replace All changes every match" in (tmp_path / "report.html").read_text()


def test_the_tutorial_leads_to_a_merged_report(tmp_path):
    shutil.copy(ROOT / "examples/stockroom.py", tmp_path)
    (tmp_path / "specs").mkdir()
    assert "3 passed, 0 failed" in follow("tutorial.md", tmp_path)
    report = (tmp_path / "report.html").read_text()
    assert (report.count('class="card entry"'), "<image " in report) == (3, True)
