import hashlib
import io
import json
from pathlib import Path

import pytest
from reports.samples import attempt, play, run_of

from deskhand.reports.artifacts import Artifacts
from deskhand.specs.outcomes import SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status

PICTURE, DUMP = "a.yaml/attempt-0/step-1-fail.png", "a.yaml/attempt-0/step-1-state.json"


@pytest.fixture
def cwd(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "project/specs").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "project"


def keep(cwd, *files, folder="out", screenshot="on-failure", status=Status.FAIL):
    def spec(file):
        steps = [StepRecord("", s, screenshot=file.encode()) for s in (Status.PASS, status)]
        ran = attempt(file, *steps, final_screenshot=b"final", final_tree="window\n  text é")
        return SpecOutcome(cwd / file, file, attempts=[ran])

    run, err = run_of(cwd, *map(spec, files)), io.StringIO()
    play(run, Artifacts(Path(folder), screenshot, cwd, [spec.file for spec in run.specs], err))
    return err.getvalue()


def files_in(folder):
    found = {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}
    return found - {".plain-results"}


@pytest.mark.parametrize(
    ("screenshot", "status", "expected"),
    [
        ("off", Status.FAIL, {DUMP}),
        ("on-failure", Status.FAIL, {PICTURE, DUMP}),
        ("on-failure", Status.PASS, set()),
        ("always", Status.PASS, {"a.yaml/attempt-0/final.png"}),
    ],
)
def test_the_mode_decides_what_is_kept(cwd, screenshot, status, expected):
    assert keep(cwd, "a.yaml", screenshot=screenshot, status=status) == ""
    assert files_in(cwd / "out") == expected


def test_the_dump_holds_the_tree(cwd):
    keep(cwd, "a.yaml")
    assert json.loads((cwd / "out" / DUMP).read_bytes()) == {"tree": ["window", "  text é"]}


def test_specs_whose_names_come_out_alike_get_a_folder_each(cwd):
    files = ["a/b.yaml", "a-b.yaml", "A b.yaml", "a-b.yaml-2", "../up.yaml", "x/" * 200 + "y.yaml"]
    assert keep(cwd, *files) == ""
    pictures = list((cwd / "out").glob("*/attempt-0/step-1-fail.png"))
    assert sorted(file.read_text() for file in pictures) == sorted(files)
    assert len({str(file).lower() for file in pictures}) == len(files)


def test_the_next_run_removes_only_what_the_last_one_wrote(cwd):
    keep(cwd, "a.yaml", "old.yaml")
    (cwd / "out/notes.txt").write_text("mine")
    (cwd / "out" / PICTURE).write_text("annotated")
    keep(cwd, "a.yaml")
    assert files_in(cwd / "out") == {"notes.txt", PICTURE, PICTURE.replace(".png", "-2.png"), DUMP}
    assert (cwd / "out" / PICTURE).read_text() == "annotated"
    assert not (cwd / "out/old.yaml").exists()


def test_neither_the_marker_nor_a_link_leads_out_of_the_folder(cwd):
    keep(cwd)
    (cwd / "specs/mine").write_text("mine")
    (cwd / "out/a.yaml").symlink_to(cwd / "specs")
    digest = hashlib.sha256(b"mine").hexdigest()
    names = ["../specs/mine", cwd / "specs/mine", "a.yaml/mine", "\0"]
    (cwd / "out/.plain-results").write_text("".join(f"{digest} {name}\n" for name in names))
    assert "symbolic link" in keep(cwd, "a.yaml")
    assert files_in(cwd / "specs") == {"mine"}


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        (".", "working folder"),
        ("..", "working folder"),
        ("../home", "home folder"),
        ("specs", "has a spec"),
        ("full", "is not empty"),
        ("link", "symbolic link"),
        ("full/file", "Not a directory"),
    ],
)
def test_an_unfit_folder_gets_one_warning_and_no_files(cwd, folder, cause):
    (cwd / "full").mkdir()
    (cwd / "full/file").touch()
    (cwd / "link").symlink_to("elsewhere")
    before = set(cwd.parent.rglob("*"))
    (warning,) = keep(cwd, "specs/a.yaml", "b.yaml", folder=folder).splitlines()
    assert cause in warning
    assert set(cwd.parent.rglob("*")) == before
