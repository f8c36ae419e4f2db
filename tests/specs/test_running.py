"""`deskhand run`, on an app that writes down what is done to it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.agent import DESKHAND
from support.apps import APPS, SYSTEM_PYTHON
from support.waiting import eventually

from deskhand import cli
from deskhand.specs.lock_entries import ScreenEntry
from deskhand.specs.lock_files import read_lock, update_lock
from deskhand.specs.lock_keys import entry_key

EXAMPLES = Path(__file__).parents[2] / "examples"
LAUNCH = f"launch: {[SYSTEM_PYTHON, str(APPS / 'shop.py'), 'witness']}\n"
ORDER = """steps:
  - fill: {target: the Name field, value: Ada}
  - click: the Save button
  - expect: 'The text "Total: 42" is shown'
"""


class Project:
    def __init__(self, folder):
        self.folder = folder

    def spec(self, body=ORDER, name="order"):
        (self.folder / f"{name}.yaml").write_text(f"name: {name}\n{LAUNCH}{body}")

    def deskhand(self, *arguments, **env):
        options = {"cwd": self.folder, "capture_output": True, "text": True}
        done = subprocess.run([DESKHAND, *map(str, arguments)], env=os.environ | env, **options)
        assert "Traceback" not in done.stderr or "hooks.py" in done.stderr, done.stderr
        return done

    def run(self, *flags, timeout=1500, **env):
        """The last spec's line of the jsonl reporter."""
        self.done = self.deskhand("run", ".", "--headless", f"--timeout={timeout}", *flags, **env)
        assert self.done.stdout, self.done.stderr
        result = json.loads(self.done.stdout.splitlines()[-1])
        return result["status"], result["steps"]

    def read(self, name):
        return (self.folder / name).read_text()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.timeout(400)
@pytest.mark.desktop
def test_the_examples_pass_side_by_side_and_again_with_no_judge(tmp_path):
    project = Project(Path(shutil.copytree(EXAMPLES, tmp_path / "examples")))
    for mode in ("judge", "no-judge"):
        done = project.deskhand("run", ".", "--headless", "--workers", 2, "--mode", mode)
        assert (done.returncode, len(done.stdout.splitlines())) == (0, 5), done.stdout + done.stderr


@pytest.mark.parametrize(
    "damage", ["<<<<<<< HEAD", '{"version": 9}', '{"version": 3, "entries": {"[0,": 1}}']
)
def test_a_damaged_lock_is_reported_and_kept(project, damage):
    project.spec()
    (project.folder / "order.lock.json").write_text(damage)
    for command in ("run", "validate"):
        done = project.deskhand(command, "order.yaml")
        assert (done.returncode, "order.lock.json" in done.stdout + done.stderr) == (1, True)
    assert project.read("order.lock.json") == damage


def test_runs_that_share_a_flow_lose_no_entries(tmp_path):
    def record(number):
        update_lock(
            tmp_path / "flow.yaml", {entry_key("click", f"target:{number}"): ScreenEntry("x")}
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, range(64)))
    assert len(read_lock(tmp_path / "flow.yaml")) == 64


PYTHON_HOOKS = """
async def setup(spec):
    print("hooks see", spec["env"]["password"])
    return {"who": {"name": spec["name"].title()}}
def teardown(data, result):
    open("torn", "w").write(f"{data['who']['name']} {result['status']} {len(result['steps'])}")
"""
NODE_HOOKS = """
import { writeFileSync } from "node:fs";
export async function setup({ spec }) {
  console.log("hooks see", spec.env.password);
  return { who: { name: "Order" } };
}
export function teardown({ data, result }) {
  writeFileSync("torn", `${data.who.name} ${result.status} ${result.steps.length}`);
}
"""


@pytest.mark.parametrize("hooks", ["hooks.py", "hooks.mjs"])
@pytest.mark.desktop
def test_hooks_feed_a_spec_and_no_secret_is_left_anywhere(project, hooks):
    (project.folder / hooks).write_text(PYTHON_HOOKS if hooks.endswith("py") else NODE_HOOKS)
    steps = """steps:
      - fill: {target: Password, value: "${env.password}"}
      - fill: {target: Name, value: "${hooks.who.name}"}
      - click: Save
      - fill: {target: Name, value: "${env.password}"}
      - expect: The Name field contains "not ${env.password}"
    """
    project.spec(f"hooks: {hooks}\nenv: {{password: $SHOP_KEY}}\n{steps}")
    reporters = ["jsonl", "junit:out/j.xml", "json:out/r.json", "html:out/r.html"]
    flags = [
        *(f"--reporter={reporter}" for reporter in reporters),
        "--artifacts=out/art",
        "--trace=out/trace",
    ]
    status, _ = project.run(*flags, SHOP_KEY="xyzzy-123")
    assert status != "pass"
    assert (project.read("witness"), project.read("torn")) == (
        "Save Order 9\n",
        f"Order {status} 5",
    )
    assert "hooks see [REDACTED]" in project.done.stderr
    assert project.deskhand("trace", "out/trace").returncode == 0
    left = [file.read_bytes() for file in project.folder.rglob("*") if file.is_file()]
    assert len(left) > 12
    assert not any(
        b"xyzzy" in data for data in (*left, (project.done.stdout + project.done.stderr).encode())
    )


@pytest.mark.desktop
def test_teardown_runs_after_ctrl_c_and_after_the_specs_time_out(project):
    (project.folder / "hooks.py").write_text(PYTHON_HOOKS)
    body = "hooks: hooks.py\nenv: {password: $HOME}\n"
    body += "steps: [click: Save, wait: Gift wrap is checked]\n"
    project.spec(body)
    project.spec(body, "then")
    command = [DESKHAND, "run", ".", "--headless", "--timeout=60000"]
    with subprocess.Popen(command, cwd=project.folder, start_new_session=True) as process:
        eventually((project.folder / "witness").exists)
        os.killpg(process.pid, signal.SIGINT)
    assert (process.returncode, project.read("torn").split()[:2]) == (130, ["Order", "error"])
    status, steps = project.run("--grep=then", "--spec-timeout=5000", timeout=60_000)
    assert (status, steps[-1]["detail"]) == ("error", "spec timeout after 5000 ms")
    assert project.read("torn").startswith("Then error")


@pytest.mark.desktop
def test_a_failing_hook_is_an_error(project):
    project.spec("hooks: hooks.py\n" + ORDER)
    for hook in ("setup", "teardown"):
        (project.folder / "hooks.py").write_text(f"def {hook}(): raise KeyError('no luck')")
        status, steps = project.run()
        assert (status, steps[-1]["step"], "no luck" in steps[-1]["detail"]) == (
            "error",
            hook,
            True,
        )
    assert not (project.folder / "order.lock.json").exists()


@pytest.mark.desktop
def test_retries_bail_and_last_failed(project):
    flaky = "import os\ndef setup():\n  if not os.path.exists('1'): os.mkdir('1'); raise OSError"
    (project.folder / "hooks.py").write_text(flaky)
    project.spec("hooks: hooks.py\n" + ORDER, "a")
    project.spec("steps: [expect: Gift wrap is checked]", "b")
    project.spec(ORDER, "c")
    (project.folder / "deskhand.config.yaml").write_text(
        "retries: 1\nheadless: true\nreporters: [json:r.json]"
    )
    assert project.deskhand("run", "--bail", ".").returncode == 1
    specs = json.loads(project.read("r.json"))["specs"]
    assert [(s["status"], s["flaky"], len(s["attempts"])) for s in specs] == [
        *(("pass", True, 2), ("fail", False, 2), ("skipped", False, 0))
    ]
    assert (
        project.deskhand("run", ".", "--list", "--last-failed").stdout == "b.yaml  b\nc.yaml  c\n"
    )


def test_choosing_specs(project, monkeypatch, capsys):
    def deskhand(*words):
        """The exit status and the output, in this process since there are so many."""
        monkeypatch.setattr(sys, "argv", ["deskhand", *words])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, capsys.readouterr().out

    monkeypatch.chdir(project.folder)
    for name, tags in {"a": "[x, y]", "b": "x", "c": "[]"}.items():
        project.spec(f"tags: {tags}\n{ORDER}", name)
    (project.folder / "flow.yaml").write_text(ORDER)

    def listed(*flags):
        return "".join(
            line[0] for line in deskhand("run", "*.yaml", "--list", *flags)[1].splitlines()
        )

    assert (listed(), listed("--tag", "x", "--tag", "y"), listed("--grep-invert", "^b")) == (
        "abc",
        "a",
        "ac",
    )
    assert (listed("--shard", "1/2"), listed("--shard", "2/2")) == ("ac", "b")
    assert deskhand("validate", ".")[1] == "✔ a.yaml\n✔ b.yaml\n✔ c.yaml\n"
    for wrong in (
        ["--shard=3/2"],
        ["--timeout=0"],
        ["--mode=fast"],
        ["--cdp=1"],
        ["--grep=("],
        ["--grep=" + "(" * 3000],
        ["--trace=always"],
    ):
        assert deskhand("run", ".", *wrong)[0] == 2
    assert deskhand("run")[0] == 2


def test_a_sentence_is_done_but_not_a_risky_one_without_yes(project, desktop, oddities, odd):
    def do(*arguments):
        return project.deskhand("do", "--app", odd.app, *arguments, **desktop.env)

    done = do('click Add, then type "a, b" into the Loud field and check that Loud contains "A, B"')
    assert (done.returncode, len(json.loads(done.stdout)["steps"])) == (0, 3), done.stdout
    for refused in ("click Add and click Delete", "click Add. Juggle"):
        assert do(refused).returncode == 2
    assert do("--yes", "click Add and press Enter").returncode == 0
    assert oddities["presses"].count("Add") >= 2


@pytest.mark.desktop
@pytest.mark.parametrize(
    ("button", "delay", "afterwards", "says"),
    [
        ("Crash", 0, "", "was killed by SIGSEGV"),
        ("Crash", 0, ", {click: Dismiss, optional: true}", "was killed by SIGSEGV"),
        ("Crash", 150, "", "was killed by SIGSEGV"),
        ("Fail", 0, "", "exited with status 3"),
    ],
)
def test_an_app_that_dies_fails_its_attempt(project, button, delay, afterwards, says):
    secret = "fill: {target: Password, value: hunter-22}"
    project.spec(f"steps: [{secret}, click: {button}{afterwards}]")
    status, steps = project.run("--artifacts=out", SHOP_BUTTONS=button, SHOP_DELAY=str(delay))
    assert (status, says in steps[-1]["detail"]) == ("error", True), steps
    assert ("the till is on fire" in steps[-1]["detail"]) == (button == "Crash")
    assert "hunter" not in project.done.stdout
    assert list(project.folder.glob("out/**/*.png"))
    assert not (project.folder / "order.lock.json").exists()


@pytest.mark.desktop
def test_an_app_that_quits_in_good_order_passes(project):
    project.spec("steps: [click: '[id=quit]']")
    assert project.run(SHOP_BUTTONS="Quit")[0] == "pass"


@pytest.mark.desktop
def test_an_app_that_does_not_start_is_quoted(project):
    command = [SYSTEM_PYTHON, "-c", "raise SystemExit('no such database')"]
    (project.folder / "a.yaml").write_text(f"name: a\nlaunch: {command}\nsteps: [press: a]")
    (step,) = project.run()[1]
    assert step["detail"].endswith(
        'status 1 before it showed a window. Its output ends: "no such database"'
    )


@pytest.mark.parametrize(
    ("flags", "code", "says"),
    [
        (["--tag=nosuch"], 1, "no spec was run: --tag left none of the 1 that were found"),
        (["--grep=nosuch", "--list"], 1, "--grep left none"),
        (["--shard=2/2"], 0, "the shard 2/2 has no spec"),
    ],
)
def test_a_run_that_selects_nothing_says_so(project, flags, code, says):
    project.spec()
    done = project.deskhand("run", ".", *flags)
    assert (done.returncode, done.stdout, says in done.stderr) == (code, "", True), done.stderr
