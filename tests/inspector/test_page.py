"""The inspector's page in headless Chromium, on a real app that is asked what happened."""

import base64
import io
import subprocess

import psutil
import pytest
from PIL import Image
from support.agent import DESKHAND, connect
from support.apps import APPS, SYSTEM_PYTHON
from support.inspector import inspector
from support.waiting import eventually, is_alive

pytestmark = pytest.mark.desktop
SHOP = [SYSTEM_PYTHON, str(APPS / "shop.py"), "witness"]


def shows(browser, part, text):
    eventually(lambda: text in browser.value(f"part('{part}').innerText"))


def enter(browser, part, text):
    browser.value(f"part('{part}').focus(); part('{part}').select()")
    browser.type(text)


def tab_to(browser, condition):
    for _ in range(20):
        browser.press("Tab")
        if browser.value(f"(({{id, textContent}}) => {condition})(document.activeElement)"):
            return
    raise AssertionError(f"Tab never reaches {condition}")


@pytest.fixture
def toolkit():
    return "gtk3"


@pytest.fixture
def site(desktop, form, xserver, tmp_path):
    xserver.window(form.pid)
    with inspector("inspect", form.pid, env=desktop.env, cwd=tmp_path) as served:
        yield served


@pytest.fixture
def page(browser, site):
    browser.open(site.url)
    shows(browser, "tree", 'button "Review"')
    yield browser
    assert browser.heard("Runtime.exceptionThrown") == []


def test_pointing_at_the_picture_gives_words_and_a_selector_that_both_work(page, site, form):
    x, y = page.value("""(() => {
      const [x, y, width, height] = nodes.find((node) => node.line.startsWith('button "Save"')).box;
      const middle = new DOMPoint(x + width / 2, y + height / 2);
      const point = middle.matrixTransform(part("picture").getScreenCTM());
      return [point.x, point.y];
    })()""")
    page.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
    shows(page, "words", "the Save button")
    assert page.value("part('selector').innerText") == 'button[name="Save"]'
    for target in ("the Save button", """'button[name="Save"]'"""):
        assert site.call("step", text=f"click: {target}")["passed"]
    assert form["events"] == ["Save", "Save"]
    assert page.value("location.hash") == ""


def test_the_keyboard_alone_picks_an_element_runs_its_step_and_copies_it(page, form):
    page.send("Emulation.setFocusEmulationEnabled", enabled=True)
    page.send(
        "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
    )
    tab_to(page, "id === 'tree'")
    while "Subscribe" not in page.value("part(`node-${kept}`)?.innerText ?? ''"):
        page.press("ArrowDown")
    shows(page, "suggestions", "check: the Subscribe check box")
    tab_to(page, "textContent.startsWith('check:')")
    page.press("Enter", "Enter")
    shows(page, "python", 'app.check("the Subscribe check box")')
    assert form["subscribe"] is True
    shows(page, "tree", 'check_box "Subscribe" [checked=on')
    tab_to(page, "textContent === 'Copy as YAML'")
    page.press("Enter")
    copied = "steps:\n  - check: the Subscribe check box\n"
    eventually(lambda: page.value("navigator.clipboard.readText()") == copied)


def test_words_are_tried_as_they_are_typed_and_again_when_the_app_changes(page, site):
    enter(page, "try", "the Subscrieb box")
    shows(page, "trial", "forgiven")
    assert page.value("document.querySelector('#tree .matched').innerText").startswith("check_box")
    enter(page, "try", 'The Name field is "<b>Ada</b>"')
    shows(page, "trial", "false")
    site.call("step", text="fill: {target: Name, value: <b>Ada</b>}")
    shows(page, "trial", "true")
    shows(page, "tree", "<b>Ada</b>")
    assert page.value("document.querySelectorAll('main b').length") == 0
    enter(page, "step", "clik: Save")
    page.press("Enter")
    shows(page, "refusal", 'Did you mean "click"?')


def test_a_secret_is_in_no_answer_and_the_code_takes_it_from_a_variable(site, form):
    done = site.call("step", text="fill: {target: Password, value: hunter2!}")
    site.call("step", text="fill: {target: Name, value: hunter2!}")
    assert (form["password"], form["name"]) == ("hunter2!", "hunter2!")
    assert done["python"] == 'app.fill("Password", os.environ["PASSWORD"])\n'
    assert "hunter2" not in str([done, site.view(), site.call("try", text='Name is "hunter2!"')])


def test_only_its_own_page_with_the_token_is_answered(site, form):
    step = '{"text": "click: Save"}'
    for headers in (
        {"Authorization": None},
        {"Authorization": "Bearer é"},
        {"Host": "evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
    ):
        assert site.request("step", step, **headers)[0] == 403, headers
    for body in ("[", "[]", '{"text": 1}', "[" * 50_000):
        assert site.request("step", body)[0] == 400
    assert form["events"] == []
    assert site.request("step", step, Origin=f"http://{site.host}")[0] == 200
    assert form["events"] == ["Save"]
    sockets = psutil.Process(site.process.pid).net_connections()
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}


def test_the_guards_hold(desktop, form, oddities, xserver, tmp_path):
    xserver.window(form.pid)
    xserver.window(oddities.pid)
    flags = ("--read-only", "--deny-app", "oddities")
    with inspector("inspect", *flags, env=desktop.env, cwd=tmp_path) as site:
        assert "denied" in site.call("open", pid=oddities.pid)["error"]
        assert "nodes" not in site.view()
        assert site.call("open", pid=form.pid) == {}
        assert "read-only" in str(site.call("step", text="click: Save")["steps"])
    assert form["events"] == []


def test_the_picture_is_of_the_window_that_holds_the_element(tmp_path):
    def size(view):
        return Image.open(io.BytesIO(base64.b64decode(view["picture"]["png"]))).size

    with inspector("inspect", "--headless", "mousepad", cwd=tmp_path) as site:
        main = site.view()
        area = next(node["id"] for node in main["nodes"] if node["line"].startswith("text_area"))
        site.call("step", text="menu: Search > Find and Replace")
        assert size(site.view()) != size(main) == size(site.view(showing=area))
        app = psutil.Process(main["pid"])
    assert not is_alive(app)


def test_an_agents_private_desktop_is_watched(desktop, tmp_path):
    outside = {"PATH": desktop.env["PATH"], "HOME": str(tmp_path)}
    with connect(outside, "--headless") as agent:
        agent.call("open", app="mousepad", launch=True)
        processes = psutil.Process(agent.pid).children(recursive=True)
        display = next(p for p in processes if p.name() == "openbox").environ()["DISPLAY"]
        with inspector("inspect", "--watch", "--display", display, env=outside) as site:
            agent.call("step", step={"fill": {"target": "the text area", "value": "seen live"}})
            eventually(lambda: "seen live" in str(site.view().get("nodes")))


def test_a_run_pauses_at_a_failure_and_nothing_done_there_changes_its_verdict(browser, tmp_path):
    steps = """steps:\n  - expect: The Name field is "${env.who}"\n  - click: the Cancel button\n"""
    (tmp_path / "a.yaml").write_text(f"name: a\nlaunch: {SHOP}\nenv: {{who: Ada}}\n{steps}")
    words = ("run", "a.yaml", "--headless", "--debug", "--retries=1", "--reporter=text")
    with inspector(*words, cwd=tmp_path) as site:
        assert "a.yaml:5: expected" in site.said
        browser.open(site.url)
        shows(browser, "pause", "a.yaml:5: expected")
        site.call("step", text='fill: {target: Name, value: "${env.who}"}')
        site.call("step", text="click: the Save button")
        browser.value("part('again').click()")
        browser.press("Enter")
        shows(browser, "yaml", "- expect: ")
        browser.value("part('continue').click()")
        site.wait_for_address()
        site.call("continue")
        assert site.process.wait() == 1
    assert (tmp_path / "witness").read_text() == "Save Ada 0\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--headless"], "Name the app"),
        (["--watch", "--launch", "x"], "Leave out --launch"),
        (["--watch", "--display", ":64999"], "No private desktop has"),
        (["--port", "70000"], "Cannot listen on port 70000"),
    ],
)
def test_wrong_usage_is_named(words, cause):
    done = subprocess.run([DESKHAND, "inspect", *words], capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
