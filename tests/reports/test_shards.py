"""Shards of a suite, and `deskhand merge-reports`."""

import dataclasses
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from reports.samples import hostile_text, mixed_run, run_saying
from specs.test_running import Project

from deskhand.errors import BadArgument
from deskhand.reports import shards
from deskhand.reports.html import runs


def write_shards(folder, count):
    """Each as on a machine of its own, with another working folder."""
    for number in range(1, count + 1):
        run = mixed_run(Path(f"/machine/{number}"))
        part = dataclasses.replace(run, specs=run.specs[number - 1 :: count], shard=(number, count))
        (folder / f"{number}.shard").write_bytes(shards.render(part))


@pytest.mark.parametrize("count", [1, 2, 7])
def test_merged_shards_give_the_report_of_the_whole_run(tmp_path, count):
    write_shards(tmp_path, count)
    assert runs.render(shards.merge([tmp_path])) == runs.render(mixed_run(Path("/project")))


@settings(max_examples=20)
@given(hostile_text)
def test_any_text_comes_through_a_shard(tmp_path_factory, text):
    file, run = tmp_path_factory.mktemp("shard") / "a", run_saying(text, Path("/project"))
    file.write_bytes(shards.render(run))
    assert shards.merge([file]) == run


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda file: file.unlink(), "shards are missing: 2/3"),
        (lambda file: file.write_bytes(file.read_bytes()[:99]), "2.shard: this shard is damaged"),
        (lambda file: file.write_text("[" * 100_000), "2.shard: this shard is damaged"),
        (lambda file: file.write_text('{"version": 2}'), "of another version"),
        (lambda file: file.with_stem("9").write_bytes(file.read_bytes()), "it is shard 2/3, as"),
        (lambda file: write_shards(file.parent, 2), "3.shard: it is one of 3, but"),
    ],
)
def test_a_suite_that_is_not_whole_is_refused(tmp_path, change, says):
    write_shards(tmp_path, 3)
    change(tmp_path / "2.shard")
    with pytest.raises(BadArgument, match=says):
        shards.merge([tmp_path])


def test_an_empty_shard_is_written_and_the_merge_fails_as_the_run_did(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "a.yaml").write_text("name: a\napp: a\nsteps: [clik: b]\n")
    flags = [(f"--shard={n}/2", f"--reporter=shard:out/{n}/a.shard") for n in (1, 2)]
    assert [project.deskhand("run", "a.yaml", *some).returncode for some in flags] == [1, 0]
    done = project.deskhand("merge-reports", "out", "--reporter=text", "--reporter=json:all.json")
    assert (done.returncode, 'unknown step "clik"' in done.stdout) == (1, True), done.stderr
    assert json.loads(project.read("all.json"))["totals"]["failed"] == 1
