import io
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from junitparser.xunit2 import JUnitXml
from reports.samples import hostile_text, mixed_run, play, run_saying

from deskhand.errors import BadArgument
from deskhand.reports import junit
from deskhand.reports.artifacts import Artifacts
from deskhand.reports.choice import make_reporters

PROJECT = Path("/project")
COLOUR = re.compile(r"\x1b\[\d+m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def printed(run, *choices, out=None, first=()):
    out, err = out or io.StringIO(), io.StringIO()
    play(run, *first, *make_reporters(choices, out=out, err=err))
    return out.getvalue(), err.getvalue()


def filed(name, cwd):
    file = cwd / "new/folder/report"
    artifacts = Artifacts(cwd / "out", "on-failure", cwd, [], io.StringIO())
    assert printed(mixed_run(cwd), (name, file), first=[artifacts]) == ("", "")
    return file


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ([("junti", None)], 'Unknown reporter "junti". Did you mean "junit"?'),
        ([("text", Path("a"))], "takes no file"),
        ([("html", None)], "--reporter html:report.html"),
        ([("json", Path())], "needs a file"),
        ([("text", None), ("jsonl", None)], "both write to standard output"),
        ([("json", Path("a")), ("junit", Path("b/../a"))], "Give each its own file"),
    ],
)
def test_a_wrong_choice_is_refused_with_its_cause(choices, message):
    with pytest.raises(BadArgument, match=re.escape(message)):
        make_reporters(choices, out=io.StringIO(), err=io.StringIO())


def test_the_default_off_a_terminal_is_a_json_line_for_each_last_attempt():
    out, err = printed(mixed_run(PROJECT))
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["name"] for line in lines] == ["passes", "retries", "fails"]
    assert lines[1] == {
        "name": "retries",
        "status": "pass",
        "steps": [{"step": "expect saved", "status": "pass", "replayed": True, "ms": {}}],
        "jevCalls": 2,
        "totalTokens": 30,
    }
    assert err == 'broken.yaml:7: unknown step "clik"\nlate.yaml: skipped (bail)\n'


def test_text_shows_each_spec_whole_with_its_healing_and_retries():
    assert printed(mixed_run(PROJECT), ("text", None))[0].splitlines() == [
        "✔ passes  (2 Jev calls, 30 tokens, 1.50s)",
        '  ✔ click Save → button "Store" (healed)',
        "  ✔ expect saved",
        "✔ retries  (4 Jev calls, 60 tokens, 3.00s)  flaky, passed on attempt 2",
        "  ✔ expect saved",
        "  attempt 1: ✘ setup no database",
        "✘ fails  (4 Jev calls, 60 tokens, 3.00s)",
        "  ✘ expect saved",
        "      p=0.02",
        "  attempt 1: ✘ expect saved p=0.02",
        "✘ broken.yaml",
        '  error: broken.yaml:7: unknown step "clik"',
        "» late  skipped (bail)",
        "",
        "2 passed, 2 failed, 1 flaky, 1 skipped  "
        "(10 Jev calls, 150 tokens, 2 replayed, 1 healed, 5.25s)",
    ]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_that_leaves_nothing_behind(monkeypatch, no_color):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    out, _ = printed(mixed_run(PROJECT), out=Terminal())
    assert "[1/5] retries: ✘ setup" in out
    assert bool(COLOUR.search(out)) == (not no_color)
    left = [COLOUR.sub("", line.split("\r\x1b[K")[-1]) for line in out.split("\n")]
    assert left == printed(mixed_run(PROJECT), ("text", None))[0].split("\n")


def test_text_survives_an_output_that_is_only_ascii():
    out = io.TextIOWrapper(io.BytesIO(), "ascii")
    play(mixed_run(PROJECT), *make_reporters([("text", None)], out=out, err=out))
    assert b"\\u2714 passes" in out.buffer.getvalue()


@given(hostile_text)
def test_no_text_drives_the_terminal_or_forges_a_spec(text):
    out, _ = printed(run_saying(text, PROJECT), ("text", None))
    assert not re.search("[\0\r\x1b\ud800]", out + "".join(printed(run_saying(text, PROJECT))))
    assert len(re.findall(r"^[^ \n]", out, re.MULTILINE)) == 3


def test_json_has_the_whole_run(tmp_path):
    report = json.loads(filed("json", tmp_path).read_text())
    _, retries, fails, broken, late = report.pop("specs")
    assert report == {
        "schemaVersion": 2,
        "engine": "desktop",
        "provider": "local",
        "model": "local",
        "startedAt": "2026-03-04T05:06:07.000Z",
        "durationMs": 5250,
        "status": "fail",
        "totals": {"jevCalls": 10, "tokens": 150, "passed": 2, "failed": 2}
        | {"flaky": 1, "skipped": 1, "replayed": 2, "healed": 1},
        "stopped": "bail",
    }
    assert (retries["flaky"], retries["attempts"][0]["error"]) == (True, "no database")
    assert fails["attempts"][1]["artifacts"][0] == {
        "kind": "screenshot",
        "path": str(tmp_path / "out/fails.yaml/attempt-1/step-0-fail.png"),
        "step": 0,
    }
    assert (broken["status"], broken["loadError"][:13]) == ("error", "broken.yaml:7")
    assert late == {"file": "late.yaml", "name": "late", "tags": [], "status": "skipped"} | {
        "flaky": False,
        "skipReason": "bail",
        "attempts": [],
    }


def test_junit_is_read_by_a_junit_parser(tmp_path):
    report = JUnitXml.fromfile(str(filed("junit", tmp_path)))
    (suite,) = report
    assert (report.name, suite.name, suite.time) == ("plain desktop", "plain", 5.25)
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (5, 1, 1, 1)
    assert {item.name: item.value for item in suite.properties()}["healed"] == "1"
    passes, retries, fails, broken, late = suite
    assert (passes.classname, passes.is_passed, retries.is_passed) == ("a/passes.yaml", True, True)
    assert [error.stack_trace for error in retries.flaky_errors()] == ["no database"]
    assert [(r.type, r.message, r.text) for r in fails.result] == [
        ("fail", "expect saved", "p=0.02")
    ]
    assert len(list(fails.rerun_failures())) == 1
    assert f"[[ATTACHMENT|{tmp_path}/out/fails.yaml/attempt-0/step-0-fail.png]]" in fails.system_out
    assert (broken.result[0].type, late.result[0].message) == ("error", "bail")


@given(hostile_text)
def test_any_text_leaves_junit_well_formed(text):
    case = ElementTree.fromstring(junit.render(run_saying(text, PROJECT))).find(".//testcase")
    assert [child.tag for child in case] == ["properties", "failure", "rerunFailure", "system-out"]
    if text.isprintable():
        assert case.get("name") == text


def test_screen_text_cannot_attach_a_file_in_junit():
    xml = junit.render(run_saying("[[ATTACHMENT|/project/key]]", PROJECT))
    assert "[[ATTACHMENT" not in ElementTree.fromstring(xml).findtext(".//system-out")


def test_a_file_that_cannot_be_written_only_warns(tmp_path):
    (tmp_path / "file").touch()
    choices = ("json", tmp_path / "file/a.json"), ("junit", tmp_path / "a.xml")
    assert (
        f"warning: Cannot write {tmp_path}/file/a.json" in printed(mixed_run(PROJECT), *choices)[1]
    )
    assert (tmp_path / "a.xml").exists()


def test_jinja_is_not_imported_until_html_is_chosen():
    script = "import sys, deskhand.reports.choice; sys.exit('jinja2' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
