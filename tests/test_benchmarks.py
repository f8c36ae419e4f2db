"""Each benchmark runs once, as small as it can, so that none rots. No figure is judged."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.waiting import eventually

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
NUMBER = r"\d[\d,.]*"


def run(script, *options):
    command = [sys.executable, BENCHMARKS / script, *map(str, options)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check(printed, *lines):
    """Each line is as given, with any figure where it has an N."""
    pattern = re.sub(r"\bN\b", lambda _: NUMBER, re.escape("\n".join(lines)))
    assert re.fullmatch(pattern, re.sub(" +", " ", printed).strip()), printed


def test_every_script_has_a_test_here():
    sources = {file: file.read_text("utf-8") for file in BENCHMARKS.rglob("*.py")}
    scripts = {file for file, text in sources.items() if '__name__ == "__main__"' in text}
    scripts -= set(BENCHMARKS.glob("jobs/apps/*"))
    tested = re.findall(r'run\(\s*"([\w/]+\.py)"', Path(__file__).read_text("utf-8"))
    assert {BENCHMARKS / name for name in tested} == scripts


def test_the_judge_is_scored(tmp_path):
    screens = BENCHMARKS / "judge-cases/first/screens"
    (tmp_path / "screens").symlink_to(screens)
    case = {"screen": "mousepad_replace"}
    (tmp_path / "picks.jsonl").write_text(json.dumps(case | {"target": "Zebra", "expect": []}))
    claim = case | {"claim": "There is a Close button", "expect": False}
    (tmp_path / "claims.jsonl").write_text(json.dumps(claim))
    check(
        run("judge.py", tmp_path, "--misses"),
        "picks 1 100.0% right 0.0% wrong 0.0% abstained",
        "claims 1 0.0% right 100.0% wrong 0.0% abstained",
        "95% of picks on a 500-node screen take under N ms",
        "wrong: mousepad_replace: There is a Close button -> yes, not False",
    )


def test_a_screens_outline_is_printed():
    printed = run("screens.py", BENCHMARKS / "judge-cases/first/screens/web_team.json")
    assert re.search(r'^ +button "Export CSV" #31( \d+){4}$', printed, re.MULTILINE)


@pytest.mark.desktop
def test_planted_bugs_are_caught():
    bugs = ("--bug=stock-not-saved", "--bug=expenses-exit-code-on-quit")
    printed = run("mutants.py", "--mode=judge", *bugs)
    assert "| all | 2 of 2 | 2 | 2 of 2 |" in printed, printed


@pytest.mark.desktop
def test_a_captured_screen_can_be_judged(tmp_path):
    (tmp_path / "screens").mkdir()
    run("capture_screen.py", tmp_path / "screens/s.json", "--keys=ctrl+r", "--", "mousepad")
    claim = {"screen": "s", "claim": "There is a Match case check box"}
    (tmp_path / "claims.jsonl").write_text(json.dumps(claim))
    assert json.loads(run("judge.py", tmp_path, "--answers")) == {"picks": [], "claims": ["yes"]}


@pytest.mark.desktop
def test_hard_apps_are_timed():
    check(
        run("hard_apps.py", "--rows", 5),
        "A private desktop is ready in N s.",
        "gtk3: 5 rows N s (1.0)",
        "qt: 5 rows N s (1.0)",
        "A frozen app's error: N s. Another app meanwhile: N s.",
    )


@pytest.mark.desktop
def test_the_host_is_timed():
    commands = ("snapshot APP", "list-apps", "snapshot APP --read-only", "call get_app_state")
    check(
        run("host.py", "--runs=1"),
        "| Command | With a host | Without | Ratio |",
        "|---|---|---|---|",
        *(f"| `{command}` | N ms | N ms | N |" for command in commands),
    )


@pytest.mark.desktop
def test_the_recorder_is_timed():
    check(
        run("record.py", "--toolkits=gtk3", "--keys=1", "--choices=1", "--pauses=0.6"),
        "| Toolkit | Key alone, ms | Key recorded, ms | After 0.6 s |",
        "| gtk3 | N | N | N/1 |",
    )


@pytest.mark.desktop
def test_specs_are_timed_and_repeated():
    check(
        run("specs.py", "--timings=1", "--runs=1", "--examples=featherpad.yaml"),
        "Ten steps, from command to exit: median N s of 1.",
        "1 runs in N min: 0 failed, 0 processes left.",
    )


@pytest.mark.desktop
def test_a_job_is_scored():
    check(
        run("jobs/scoreboard.py", "mousepad-replace"),
        "| Job | Result | Steps | Calls | Seconds | Characters read | Characters written |",
        "|---|---|--:|--:|--:|--:|--:|",
        "| mousepad-replace | done | N | 2 | N | N | N |",
        "| **Median** | **1 of 1 done, 0 false successes** | N | 2 | N | N | N |",
    )


@pytest.mark.desktop
def test_a_models_calls_are_counted(tmp_path):
    folder = tmp_path / "try"

    def say(command, *words):
        return subprocess.run([folder / command, *words], capture_output=True, text=True).stdout

    with ThreadPoolExecutor() as pool:
        table = pool.submit(lambda: run("jobs/first_try.py", folder, "mcp", "calc-comment"))
        eventually(lambda: os.access(folder / "tool", os.X_OK))
        replies = [say("job"), say("job", "tools"), say("tool", "open"), say("job", "give-up")]
    for reply, part in zip(replies, ("Check this", '"batch"', "Pears", "no more"), strict=True):
        assert part in reply
    assert f"| calc-comment | mcp | **failed** | 1 | {len(replies[2]) - 1:,} |" in table.result()


@pytest.mark.desktop
@pytest.mark.timeout(300)
def test_deskhand_is_compared_with_its_peers():
    """The first run installs the peers from PyPI."""
    check(
        run("peers.py", "--rounds=1", "--steps=10", "form"),
        "| Window | Measure | Deskhand | cua-driver | Ratio | xa11y |",
        "|---|---|--:|--:|--:|--:|",
        "| form | first read | N | N | N | N |",
        *(
            f"| form | {measure} | N | N | N | |"
            for measure in ("characters", "further read", "click", "fill")
        ),
        "",
        "Resident memory: Deskhand N MB, cua-driver N MB.",
        "Deskhand over steps in batches: N MB after 10.",
    )


@pytest.mark.desktop
@pytest.mark.parametrize(("seed", "toolkit"), [(0, "gtk3"), (3, "qt6"), (4, "chromium"), (6, "tk")])
def test_deskhand_does_what_a_person_does(seed, toolkit):
    check(
        run("twins.py", f"--first={seed}", "--steps=1", "--length=15", "--no-shrink"),
        "| Toolkit | Steps | Agreed | Rightly refused | Miss | False success | Wrong element |",
        "|---|--:|--:|--:|--:|--:|--:|",
        *(f"| {name} | N | N | N | 0 | 0 | 0 |" for name in (toolkit, "all")),
        "",
        "Seeds N to N.",
    )


@pytest.mark.desktop
def test_sight_is_timed():
    check(
        run("sight.py", "--looks=1", "--rounds=1"),
        "first look, with the worker's start: N s for N words",
        *(f"{step}: N s" for step in ("click", "check", "fill of 8 characters", "claim")),
        "first claim of absence: N s",
        "the same after a click: N s",
        "the worker: N MB after N new pages, N MB after 1, and N MB at its peak",
        "RapidOCR as it comes, with its start: N s, N times as long",
    )


@pytest.mark.desktop
def test_coverage_is_measured():
    rows = run("coverage.py", "mousepad").splitlines()
    assert re.fullmatch(
        rf"\| mousepad \| GTK 3 \| \d+( \| {NUMBER}%){{2}} \| \d+ of \d+ \|", rows[2]
    )


@pytest.mark.desktop
def test_the_report_is_timed():
    line = "{} specs: N MB, written in N s, opened in N s, searched in N ms"
    check(run("report.py", "--specs", 1), line.format(1), line.format(10))


@pytest.mark.desktop
def test_no_text_is_called_absent_that_is_scrolled_away_or_hard_to_read():
    printed = run("absence.py", "--views", 12, "--diagrams", 8)
    assert "a view that goes on: not shown: unsure: 6" in printed
    assert "a word in a diagram: not in view: yes" not in printed
    assert "a view that ends: not in view: yes" in printed
    assert "another word: not in view: yes" in printed


@pytest.mark.desktop
def test_digits():
    printed = run("digits.py", "--sheets", "1", "--web-fonts", "/usr/share/fonts/truetype/dejavu")
    assert "canvas: true numbers: right" in printed
