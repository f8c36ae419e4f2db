"""A spec run with its lock, against an app that has changed since."""

import itertools
import json

import pytest
from support.memory import widget

from deskhand.settings import Mode
from deskhand.specs.attempt import AttemptOptions
from deskhand.specs.runner import Runner, RunOptions
from deskhand.specs.spec import load_spec

ORDER = """steps:
  - fill: {target: the Name field, value: Ada}
  - click: the Save button
  - expect: 'The text "Total: 42" is shown'
"""


class Project:
    def __init__(self, desk):
        self.desk, self.shop = desk, None
        self.spec, self.lock = desk.folder / "order.yaml", desk.folder / "order.lock.json"

    def run(self, mode="auto-healing", buttons="Save,Save draft,Cancel", total=42, steps=ORDER):
        """Run it on a new copy of the app, which has a clock. Gives the last attempt."""
        if self.shop:
            self.shop.crash()
        shown, clock = widget("static_text", "Nothing yet"), widget("static_text", "Open for 0 s")
        pressed = (
            widget("button", name, on_press=lambda: setattr(shown, "name", f"Total: {total}"))
            for name in buttons.split(",")
        )
        self.shop = self.desk.driver.start(
            "shop", widget("text_field", "Name"), *pressed, shown, clock
        )
        ticks = itertools.count(1)
        self.shop.every(0.25, lambda: setattr(clock, "name", f"Open for {next(ticks)} s"))
        self.spec.write_text(f"name: order\napp: shop\n{steps}")
        options = RunOptions({}, AttemptOptions(Mode(mode), timeout_ms=1500), retries=1)
        run = self.desk.run(Runner(options, []).run_all([load_spec(self.spec, {})]))
        return run.specs[0].attempts[-1]


@pytest.fixture
def project(desk):
    return Project(desk)


@pytest.fixture
def lock(project):
    assert project.run().status == "pass"
    return project.lock.read_text()


@pytest.mark.parametrize(("mode", "replayed"), [("judge", 0), ("auto-healing", 2), ("no-judge", 3)])
def test_a_lock_is_stable_and_replays_beside_a_ticking_clock(project, lock, mode, replayed):
    attempt = project.run(mode)
    assert (attempt.status, project.lock.read_text()) == ("pass", lock)
    assert sum(step.replayed for step in attempt.steps) == replayed
    assert (project.shop["Name"].value, project.shop.presses) == ("Ada", ["Save"])


def test_a_renamed_button_heals_and_says_so(project, lock):
    assert project.run("no-judge", "Save order,Cancel").status == "inconclusive"
    attempt = project.run(buttons="Save order,Cancel")
    assert (attempt.status, attempt.steps[1].healed) == ("pass", True)
    assert 'the recorded button "Save" is now button "Save order"' in attempt.steps[1].detail
    assert project.shop.presses == ["Save order"]
    assert '"name": "Save order"' in project.lock.read_text()


@pytest.mark.parametrize(
    "left", ["Cancel", "Save draft,Cancel", "Delete all,Cancel", "Don't save,Cancel"]
)
def test_a_removed_button_never_turns_into_another(project, lock, left):
    assert project.run(buttons=left).status == "inconclusive"
    assert (project.shop.presses, project.lock.read_text()) == ([], lock)


@pytest.mark.parametrize("mode", ["auto-healing", "no-judge"])
def test_a_wrong_value_fails(project, lock, mode):
    assert (project.run(mode, total=420).status, project.lock.read_text()) == ("fail", lock)


@pytest.mark.parametrize("words", ["the seventh button", "the final button"])
def test_words_of_position_follow_the_position_when_the_order_changes(project, words):
    steps = f"steps: [click: {words}]"
    assert project.run(buttons="A,B,C,D,E,F,G", steps=steps).status == "pass"
    assert project.run(buttons="G,F,E,D,C,B,A", steps=steps).status == "pass"
    assert project.shop.presses == ["A"]


def test_the_targets_of_a_version_2_lock_are_replayed(project):
    locator = {"identity": 'button "Save" in group "Bar"'}
    entries = {'[0,"click","target:the thing that keeps it"]': {"locator": locator, "text": "…"}}
    project.lock.write_text(json.dumps({"version": 2, "entries": entries}))
    for mode in ("no-judge", "auto-healing"):
        attempt = project.run(mode, steps="steps: [click: the thing that keeps it]")
        assert (attempt.status, project.shop.presses) == ("pass", ["Save"])
    assert json.loads(project.lock.read_text())["version"] == 4


def test_a_lock_survives_an_inserted_step(project, lock):
    steps = ORDER.replace("steps:\n", "steps:\n  - press: Tab\n")
    attempt = project.run("no-judge", steps=steps)
    assert (attempt.status, [step.replayed for step in attempt.steps]) == (
        "pass",
        [False, True, True, True],
    )


def test_a_claim_is_locked_as_its_query_and_a_selector_needs_no_lock(project, lock):
    assert json.loads(lock)["entries"][
        json.dumps(
            ["expect", 'claims:["The text \\"Total: 42\\" is shown"]'], separators=(",", ":")
        )
    ] == {"queries": ["ShowsText(Value('Total: 42'))"]}
    steps = """steps:
  - click: button[name="Save draft"]
  - expect: 'static_text[name=/^Total/] is exactly "Total: 42"'
"""
    assert (project.run("no-judge", steps=steps).status, project.shop.presses) == (
        "pass",
        ["Save draft"],
    )


def stock(desk, *rows):
    def row(texts, states=""):
        return widget("table_row", "", *(widget("table_cell", t, states=states) for t in texts))

    titles = row(("Item", "Quantity", "Price"), "header")
    return desk.driver.start("stock", widget("table", "", titles, *map(row, rows)))


def run_on_stock(desk, step, mode, *rows):
    app, spec = stock(desk, *rows), desk.folder / "stock.yaml"
    spec.write_text(f"name: stock\napp: stock\nsteps: [{step}]")
    options = RunOptions({}, AttemptOptions(Mode(mode), timeout_ms=500))
    status = desk.run(Runner(options, []).run_all([load_spec(spec, {})])).specs[0].status
    app.crash()
    return status


def write_version_3(desk, kind, slot, entry):
    lock = {"version": 3, "entries": {json.dumps([0, kind, slot]): entry}}
    (desk.folder / "stock.lock.json").write_text(json.dumps(lock))


@pytest.mark.parametrize("version", [3, 4])
def test_swapped_columns_fail_with_no_judge_as_they_do_with_one(desk, version):
    claim = "The Quantity of Saw is 2"
    if version == 3:
        fact = {"element": {"role": "table_cell", "name": "2", "row": "Saw"}, "property": "present"}
        write_version_3(desk, "expect", f'claims:["{claim}"]', {"evidence": [fact]})
    else:
        assert run_on_stock(desk, f"expect: {claim}", "judge", ("Saw", "2", "15")) == "pass"
    assert run_on_stock(desk, f"expect: {claim}", "no-judge", ("Saw", "2", "15")) == "pass"
    assert run_on_stock(desk, f"expect: {claim}", "no-judge", ("Saw", "15", "2")) == "fail"


@pytest.mark.parametrize("mode", ["auto-healing", "no-judge"])
def test_an_old_lock_that_stretched_a_record_is_not_replayed(desk, mode):
    entry = {"element": {"role": "table_cell", "name": "Jonson"}, "marginal": True}
    write_version_3(desk, "click", "target:Johnson", entry)
    assert run_on_stock(desk, "click: Johnson", mode, ("Jonson", "1", "2")) == "inconclusive"
