"""The scoreboard tells a job that was done from one that was not. Nothing here is timed."""

import argparse
import importlib
from pathlib import Path

import pytest

pytestmark = pytest.mark.desktop

OPTIONS = argparse.Namespace(trace=None, input=None, stepwise=False, verbose=False, shell=False)


@pytest.fixture(scope="module")
def scoreboard():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "benchmarks/jobs")
        return importlib.import_module("scoreboard")


@pytest.mark.parametrize(
    "job",
    [
        pytest.param("writer-format", id="LibreOffice's drop-downs"),
        pytest.param("chromium-drag", id="a drop target in a page"),
        pytest.param("chromium-long-table", id="a dialog that ignores an early click"),
        pytest.param("chromium-upload", id="GTK's dialog in a browser"),
    ],
)
def test_a_job_that_needs_a_workaround_is_done(scoreboard, job):
    assert scoreboard.run_job(job, OPTIONS).result == scoreboard.DONE


def test_steps_that_pass_and_save_nothing_are_a_false_success(scoreboard, monkeypatch):
    steps = [{"open": "Mousepad"}, {"type": "dog"}]
    monkeypatch.setitem(scoreboard.WORDINGS, "mousepad-replace", steps)
    monkeypatch.setattr("stage.CHECK_SECONDS", 0)
    assert scoreboard.run_job("mousepad-replace", OPTIONS).result == scoreboard.FALSE_SUCCESS


def test_a_check_that_holds_before_any_step_stops_the_run(scoreboard, monkeypatch):
    monkeypatch.setattr(scoreboard.jobs, "mousepad_replace", lambda stage: (stage.files, {}))
    with pytest.raises(SystemExit, match="passes on the untouched app"):
        scoreboard.run_job("mousepad-replace", OPTIONS)
