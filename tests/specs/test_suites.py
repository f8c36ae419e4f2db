"""What suites need: a fresh home, several apps, examples, remembered text and a diagnosis."""

import io
import os
import re
from pathlib import Path

import psutil
import pytest
from PIL import Image
from specs.test_running import Project
from support.agent import connect
from support.apps import APPS, SYSTEM_PYTHON
from support.waiting import eventually

import deskhand
import deskhand.api

pytestmark = pytest.mark.desktop
SHOP = [SYSTEM_PYTHON, str(APPS / "shop.py")]


def shop(witness, more="", **env):
    return f"{{command: {[*SHOP, witness]}, env: {env}, {more}}}"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "home").mkdir()
    return Project(tmp_path)


def run(project, text, *flags):
    (project.folder / "a.yaml").write_text(f"name: a\n{text}")
    home = str(project.folder / "home")
    return project.deskhand("run", "a.yaml", "--headless", "--reporter=text", *flags, HOME=home)


def test_each_example_has_a_fresh_home_which_lasts_through_a_restart(project):
    spec = f"""apps:
  shop: {shop("witness", SHOP_KEEPS="kept")}
examples: [{{who: Ada}}, {{who: 007}}]
steps:
  - click: the Cancel button
  - fill: {{target: the Name field, value: "${{example.who}}"}}
  - restart: shop
  - click: the Save button
"""
    done = run(project, spec)
    assert done.returncode == 0, done.stdout
    assert project.read("witness") == "Cancel  0\nSave Ada 0\nCancel  0\nSave 007 0\n"
    assert not (project.folder / "home/kept").exists()


def test_a_remembered_text_goes_to_another_app_which_may_keep_the_real_home(project):
    spec = f"""apps:
  till: {shop("till", SHOP_TOTAL="17")}
  books: {shop("books", "home: keep", SHOP_NAME="books", SHOP_KEEPS="kept")}
steps:
  - click: the Save button
  - remember: {{name: sum, target: 'the text "Total: 17"'}}
  - use: books
  - fill: {{target: the Name field, value: "${{remembered.sum}}"}}
  - quit: books
  - click: the Save button
"""
    done = run(project, spec)
    assert (project.read("home/kept"), project.read("till")) == ("Total: 17", "Save  0\n")
    assert (done.returncode, 'a.yaml:11: "books" has been quit' in done.stdout) == (1, True)


def test_an_app_that_stays_has_not_quit(project):
    steps = "steps:\n  - quit: shop\n    timeout: 500\n"
    done = run(project, f"apps:\n  shop: {shop('witness', SHOP_STAYS='1')}\n{steps}")
    assert (done.returncode, "a.yaml:5: " in done.stdout) == (1, True), done.stdout


def test_a_failure_gives_its_line_each_claim_and_the_apps_output(project):
    spec = f"""launch: {shop("witness", SHOP_KEEPS="kept")}
env: {{who: Bob}}
steps:
  - fill: {{target: the Name field, value: Ada}}
  - expect: ['The Name field contains "${{env.who}}"', Gift wrap is checked]
"""
    flags = ("--size=900x700", "--reporter=junit:junit.xml", "--artifacts=out")
    done = run(project, spec, *flags)
    name, wrap = (line for line in done.stdout.splitlines() if "a.yaml:6: expected" in line)
    assert ("Bob" in name, "Ada" in name, "Gift wrap" in wrap) == (True, True, True), done.stdout
    assert not any(jargon in done.stdout for jargon in ("p=", "Jev"))
    kept = project.read("junit.xml"), project.read("out/a.yaml/attempt-0/output.txt")
    assert all("the screen is 900 wide" in text for text in (done.stdout, *kept))


def test_fail_on_refuses_a_pass_that_was_not_confirmed(project):
    steps = "steps: [click: the Save button, click: the Save button]\n"
    done = run(project, f"launch: {shop('witness')}\n{steps}", "--fail-on=flaky,unconfirmed")
    assert (done.returncode, "a passed, but unconfirmed" in done.stderr) == (1, True), done.stdout


def test_a_baseline_is_written_only_on_request_and_shows_what_differs(project):
    steps = """steps:
  - fill: {target: the Name field, value: Total}
  - click: the Save button
  - screenshot: {matches: till, mask: 'static_text[name=/Open for/]'}
"""

    def run_with(total, *flags):
        return run(project, f"launch: {shop('witness', SHOP_TOTAL=total)}\n{steps}", *flags)

    file = project.folder / "a.baselines/till.png"
    assert ("there is no baseline" in run_with("45").stdout, file.exists()) == (True, False)
    assert "wrote a.baselines/till.png" in run_with("45", "--update-baselines").stdout
    done = run_with("45", "--mode=no-judge")
    assert done.returncode == 0, done.stdout
    done = run_with("46", "--artifacts=out", "--reporter=html:report.html")
    assert (done.returncode, "pixels differ" in done.stdout) == (1, True)
    kept = {path.name for path in project.folder.glob("out/*/*/*.png")}
    assert kept >= {f"step-2-{title}.png" for title in ("expected", "actual", "difference")}
    file.write_bytes(damaged := file.read_bytes()[:200])
    assert "till.png: this baseline is damaged" in run_with("45", "--update-baselines").stdout
    assert file.read_bytes() == damaged


def test_python_launches_in_a_fresh_home_and_reads_the_output(tmp_path):
    with deskhand.Desktop(headless=True) as desktop:
        (home := desktop.home).joinpath("kept").write_text("Ada")
        app = desktop.launch([*SHOP, "witness"], cwd=tmp_path, env={"SHOP_KEEPS": "kept"})
        app.click("the Save button")
        assert "the screen is 1280 wide" in app.output
    assert (tmp_path / "witness").read_text() == "Save Ada 0\n"
    assert (home != Path.home(), home.exists()) == (True, False)


def test_accented_variables_reach_hooks_and_apps_in_an_ascii_locale(project):
    (project.folder / ".env").write_text("CITY=Zürich", "utf-8")
    hooks = "import os\ndef setup(): return {'city': os.environ['CITY']}"
    (project.folder / "hooks.py").write_text(hooks)
    launch = shop("witness", SHOP_TOTAL="${hooks.city}", LC_ALL="C.UTF-8")
    steps = "steps: [{click: the Save button}, {expect: 'The text \"Total: Zürich\" is shown'}]"
    (project.folder / "a.yaml").write_text(
        f"name: a\nhooks: hooks.py\nlaunch: {launch}\n{steps}", "utf-8"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = project.deskhand("run", "a.yaml", "--headless", **ascii_only)
    assert done.returncode == 0, done.stdout


def test_a_failure_behind_a_dialog_shows_its_own_window_and_where_a_long_text_differs():
    with deskhand.Desktop(headless=True) as desktop:
        deskhand.api.Journal(desktop)
        app = desktop.launch(["mousepad", "--disable-server"])
        main = Image.open(io.BytesIO(app.screenshot())).size
        app.fill("the text area", "lorem ipsum " * 50 + "Total: 41 " + "dolor sit " * 50)
        app.menu("Search > Find and Replace")
        with pytest.raises(deskhand.StepFailed, match="ipsum Total: 41 dolor") as failure:
            app.expect('The text area contains "Total: 42"')
    record = failure.value.record
    assert (Image.open(io.BytesIO(record.screenshot)).size, len(record.outlines)) == (main, 1)


def test_python_has_baselines_in_which_a_caret_that_has_stopped_blinking_is_no_difference(tmp_path):
    def editor(desktop, *settings):
        folder = Path(desktop.env["XDG_CONFIG_HOME"], "gtk-3.0")
        folder.mkdir()
        (folder / "settings.ini").write_text("\n".join(("[Settings]", *settings)))
        return desktop.launch(["mousepad", "--disable-server"])

    with deskhand.Desktop(headless=True, baselines=tmp_path, update_baselines=True) as desktop:
        editor(desktop, "gtk-cursor-blink-time=300").expect_screenshot("empty")
    with deskhand.Desktop(headless=True, baselines=tmp_path) as desktop:
        app = editor(desktop, "gtk-cursor-blink=false")
        assert app.expect_screenshot("empty").detail.endswith("but for the caret")
        app.type("l")
        with pytest.raises(deskhand.StepFailed, match="pixels differ"):
            app.expect_screenshot("empty")


def test_an_agents_desktop_is_replaced_when_it_dies_and_no_id_is_given_again():
    with connect(os.environ, "--headless") as agent:
        ids = re.findall(r"#\d+", agent.call("open", app="mousepad", launch=True).text)
        processes = psutil.Process(agent.pid).children(recursive=True)
        (server := next(found for found in processes if found.name() == "Xvfb")).kill()
        eventually(lambda: not server.is_running())
        eventually(lambda: "A new one is running" in agent.fails("snapshot"))
        again = agent.call("open", app="mousepad", launch=True).text
        assert ids
        assert not set(ids) & set(re.findall(r"#\d+", again))
        agent.call("step", step={"fill": {"target": "the text area", "value": "back"}})
