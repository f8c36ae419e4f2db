import base64
import io
import json
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given, settings
from PIL import Image
from reports.samples import attempt, hostile_text, mixed_run, png, run_of, run_saying
from support.waiting import eventually

from deskhand.engine import Output
from deskhand.reports.html import runs, traces
from deskhand.specs.outcomes import SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status
from deskhand.trace.reader import read_trace
from deskhand.trace.writer import Trace

PROJECT = Path("/project")
SHOWN = "[...document.querySelectorAll('.entry:not([hidden]) > summary b')].map(b => b.innerText)"


@pytest.fixture
def report(tmp_path):
    file = tmp_path / "report.html"
    file.write_bytes(runs.render(mixed_run(PROJECT)))
    return file


def markup(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, list(dict(attributes))))
    parser.feed(html.decode())
    return tags


@settings(max_examples=20)
@given(hostile_text.filter(bool))
def test_no_text_becomes_markup(text):
    hostile, plain = (runs.render(run_saying(said, PROJECT)) for said in (text, "plain"))
    assert markup(hostile) == markup(plain)


def test_a_screenshot_that_recurs_is_embedded_once(report):
    assert report.read_bytes().count(base64.b64encode(png("blue"))) == 1
    assert report.read_text().count("<use ") == 5


def test_the_page_asks_for_nothing_and_its_policy_stops_other_scripts(browser, report):
    browser.open(report)
    urls = {sent["request"]["url"] for sent in browser.heard("Network.requestWillBeSent")}
    assert {url for url in urls if not url.startswith("data:")} == {report.as_uri()}
    assert browser.heard("Log.entryAdded") + browser.heard("Runtime.exceptionThrown") == []
    script = "Object.assign(document.createElement('script'), {text: 'window.ran = 1'})"
    assert browser.value(f"document.body.append({script}); window.ran") is None


def test_failures_come_first_and_the_filters_narrow_the_list(browser, report):
    browser.open(report)
    assert browser.value(SHOWN) == ["fails", "broken", "passes", "retries", "late"]
    browser.value("document.querySelector('nav .healed').click()")
    assert browser.value(SHOWN) == ["passes"]
    browser.value("document.querySelector('nav label').click()")
    browser.value("document.querySelector('[type=search]').focus()")
    browser.send("Input.insertText", text="No Database")
    assert browser.value(SHOWN) == ["retries"]


def test_filters_live_in_the_address_and_a_search_skips_the_pages_own_words(browser, report):
    browser.open(report, fragment="#show=passed&search=database")
    assert browser.value(SHOWN) == ["retries"]
    browser.value("document.querySelector('nav .failed').click()")
    assert browser.value("location.hash") == "#show=failed&search=database"
    browser.value("history.back()")
    eventually(lambda: browser.value(SHOWN) == ["retries"])
    browser.value("location.hash = 'search=route'")
    eventually(lambda: browser.value(SHOWN) == [])


def test_it_opens_on_the_failure_which_has_its_line_and_a_link(browser, tmp_path):
    click = StepRecord("click Save", Status.PASS, effect="unconfirmed", screenshot=png("blue"))
    fails = StepRecord("expect 2", Status.FAIL, "p=0.02", findings=("but 1",), place="a.yaml:33")
    more = {"not_run": ["click Quit"], "outputs": [Output("shop", "on fire", "")]}
    spec = SpecOutcome(PROJECT / "a.yaml", "a", (), [attempt("a", *[click] * 30, fails, **more)])
    (file := tmp_path / "report.html").write_bytes(runs.render(run_of(PROJECT, spec)))
    browser.open(file)
    step = "document.querySelector('.step.failed')"
    assert 0 < browser.value(f"{step}.getBoundingClientRect().bottom") <= 901
    words = browser.value("document.querySelector('.entry').innerText")
    assert all(fact in words for fact in ("a.yaml:33", "but 1", "click Quit", "on fire"))
    assert "unconfirmed" in browser.value("document.querySelector('.entry > summary').innerText")
    browser.value(f"{step}.querySelector('a').click()")
    assert browser.value("document.querySelector(':target a').innerText") == "31"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_step_is_drawn_with_its_target_outlined(browser, report, scheme):
    browser.open(report, scheme)
    browser.value("document.querySelector('nav .healed').click()")
    browser.value("document.querySelector('#spec-1 summary').click()")
    words = browser.value("document.querySelector('#spec-1 .step').innerText")
    for fact in ("healed", "accessibility", "confirmed", "only button", "Saved", "Draft", "120 ms"):
        assert fact in words
    box = browser.value("document.querySelector('#spec-1 svg').getBoundingClientRect().toJSON()")
    screen = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
    assert screen.getpixel((box["x"] + 150, box["y"] + 40)) == (0, 0, 255)
    assert screen.getpixel((box["x"] + 20, box["y"] + 40))[0] > 200
    assert (screen.getpixel((2, 2))[0] > 128) == (scheme == "light")


def test_a_live_page_takes_in_new_calls_and_keeps_its_place(browser, tmp_path):
    trace, file = Trace(tmp_path), tmp_path / "report.html"

    def grow(calls):
        for _ in range(calls):
            with trace.call("click"):
                pass
        (tmp_path / "next").write_bytes(traces.render(read_trace(tmp_path), live=True))
        (tmp_path / "next").replace(file)

    grow(60)
    browser.open(file)
    browser.value("document.querySelectorAll('.entry')[20].open = true; scrollTo(0, 1234)")
    browser.value("document.querySelectorAll('summary')[40].focus({preventScroll: true})")
    grow(1)
    browser.next_load()
    assert len(browser.value(SHOWN)) == 61
    assert browser.value("[scrollY, document.querySelectorAll('.entry')[20].open]") == [1234, True]
    assert browser.value("document.activeElement === document.querySelectorAll('summary')[40]")


def test_an_agents_trace_shows_its_picture_and_its_tree_unescaped(browser, tmp_path):
    trace, jpeg = Trace(tmp_path), io.BytesIO()
    Image.new("RGB", (200, 100), "blue").save(jpeg, "jpeg")
    with trace.call("snapshot"):
        text = json.dumps({"observed": {"aria": 'window "Pad"\n\tbutton "Save"'}})
        trace.answer("snapshot", {}, text, False, time.monotonic(), jpeg.getvalue())
    (file := tmp_path / "report.html").write_bytes(traces.render(read_trace(tmp_path)))
    browser.open(file)
    assert 'window "Pad"\n\tbutton "Save"' in browser.value("document.body.innerText")
    box = browser.value("document.querySelector('.shot svg').getBoundingClientRect().toJSON()")
    screen = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
    red, _, blue = screen.getpixel((box["x"] + 100, box["y"] + 50))
    assert red < 20 < 230 < blue


def test_nothing_overflows_a_narrow_window(browser, report):
    browser.open(report)
    browser.resize(400, 800)
    browser.value("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert browser.value("document.documentElement.scrollWidth") <= 400
