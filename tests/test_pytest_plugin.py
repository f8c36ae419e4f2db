import re
import subprocess
import sys

import pytest
from support.apps import APPS, SYSTEM_PYTHON

LAUNCH = [SYSTEM_PYTHON, str(APPS / "shop.py"), "witness"]
TESTS = f"""
def test_passes(desktop):
    desktop.launch({LAUNCH}).click("Save")
    open("displays", "a").write(desktop.env["XAUTHORITY"] + "\\n")

def test_fails(desktop):
    open("displays", "a").write(desktop.env["XAUTHORITY"] + "\\n")
    desktop.launch({LAUNCH}).expect("Gift wrap is checked")
"""


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.desktop
def test_the_fixture_and_specs_under_xdist(tmp_path):
    (tmp_path / "test_shop.py").write_text(TESTS)
    for name, claim in {"good": "unchecked", "bad": "checked"}.items():
        spec = f"name: {name}\nlaunch: {LAUNCH}\nsteps:\n  - expect: Gift wrap is {claim}\n"
        (tmp_path / f"{name}.deskhand.yaml").write_text(spec)
    output = pytest_in(tmp_path, "-n2", "--deskhand-html=report.html")
    report = (tmp_path / "report.html").read_text()
    groups = re.findall(r'data-groups="(\w+)', report)
    assert (groups, "<image " in report) == (["failed", "failed", "passed", "passed"], True)
    assert "click &#34;Save&#34;" in report
    assert "2 failed, 2 passed" in output, output
    assert output.count('check_box "Gift wrap" [checked=off]') == 2
    assert len(list(tmp_path.glob("deskhand-results/*.png"))) == 2
    assert len(set((tmp_path / "displays").read_text().split())) == 2
    assert (tmp_path / "witness").read_text() == "Save  0\n"


def test_the_report_fails_with_a_test_that_fails_outside_its_steps(tmp_path):
    (tmp_path / "test_plain.py").write_text("def test_no(): 1/0")
    pytest_in(tmp_path, "--deskhand-html=report.html")
    report = (tmp_path / "report.html").read_text()
    assert ("Run failed" in report, "ZeroDivisionError" in report) == (True, True)


@pytest.mark.desktop
def test_a_failed_fill_does_not_print_its_password(tmp_path):
    (tmp_path / "test_shop.py").write_text(
        f"def test_fill(desktop):\n    app = desktop.launch({LAUNCH})\n    desktop.timeout = 0.1\n"
        "    app.fill('the Zebra field', 'hunter' + '2xyz')"
    )
    output = pytest_in(tmp_path)
    assert ("1 failed" in output, "hunter2xyz" in output) == (True, False)


def test_it_stays_out_of_the_way(tmp_path):
    (tmp_path / "test_data.yaml").write_text("name: x\nsteps: [1]\n")
    (tmp_path / "test_plain.py").write_text(
        "import sys\ndef test_light(): assert 'deskhand.engine' not in sys.modules\n"
        "def test_no(): 1/0"
    )
    assert "1 failed, 1 passed" in pytest_in(tmp_path)
    assert not (tmp_path / "deskhand-results").exists()


DYING = f"""
import os, time
os.environ.update(SHOP_BUTTONS="Crash", SHOP_DELAY="150")

def test_after_the_last_line(desktop):
    desktop.launch({LAUNCH}).click("Crash")

def test_an_end_that_was_expected(desktop):
    app = desktop.launch({LAUNCH})
    os.kill(app.pid, 9)
    while app.returncode is None:
        time.sleep(0.02)
    assert app.returncode == -9
"""


@pytest.mark.desktop
def test_an_app_that_dies_fails_its_test_unless_the_test_asks_how_it_ended(tmp_path):
    (tmp_path / "test_shop.py").write_text(DYING)
    output = pytest_in(tmp_path)
    assert "1 failed, 1 passed in" in output, output
    assert '"shop" was killed by SIGSEGV' in output
