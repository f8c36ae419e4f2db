"""The tutorial, followed as it is written."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.agent import DESKHAND

ROOT = Path(__file__).parents[2]


@pytest.mark.desktop
@pytest.mark.timeout(240)
def test_it_leads_to_a_merged_report(tmp_path):
    shutil.copy(ROOT / "examples/stockroom.py", tmp_path)
    (tmp_path / "specs").mkdir()
    env = os.environ | {"PATH": f"{Path(DESKHAND).parent}:{os.environ['PATH']}"}
    blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text())
    for language, text in blocks:
        if language == "yaml":
            (tmp_path / text.split()[1]).write_text(text)
            continue
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-ec", text], **options)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "3 passed, 0 failed" in done.stdout
    report = (tmp_path / "report.html").read_text()
    assert (report.count('class="card entry"'), "<image " in report) == (3, True)
