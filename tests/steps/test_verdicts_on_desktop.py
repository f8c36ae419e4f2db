"""Claims on real apps, where the tree and the pixels disagree."""

import contextlib

import pytest
from support.agent import Stepping
from support.apps import APPS, Fixture, page_command


@pytest.fixture
def show(desktop, agents):
    with contextlib.ExitStack() as stack:

        def opened(command):
            app = Stepping(agents("--tools", "steps", "--input", "takeover"))
            app.open(stack.enter_context(Fixture(desktop, command)).pid, "Ready")
            return app

        yield opened


@pytest.fixture
def page(show):
    return show(page_command((APPS / "unseen.html").as_uri(), "--window-size=460,520"))


def answers(app, *claims, **arguments):
    return [found["answer"] for found in app.call("ask", claims=claims, **arguments)["answers"]]


def test_visible_means_that_a_person_could_see_it(page):
    expected = {
        **{text: ["yes", "no"] for text in ("Ready", "Downstairs", "Toasted")},
        # It has the very place of another text, and the pixels do not tell which is drawn.
        "We value your privacy": ["unsure", "unsure"],
        **{text: ["no", "yes"] for text in ("Transparent", "Bleached", "Leftover", "Whispered")},
        **{text: ["no", "yes"] for text in ("Blanketed", "Retracted", "Nowhere")},
        **{text: ["unsure", "unsure"] for text in ("Overwritten", "Sunken", "Ghostly")},
    }
    found = {
        text: answers(page, f'"{text}" is visible', f'There is no "{text}" message')
        for text in expected
    }
    assert found == expected
    detail = page.attempt(expect='"Transparent" is visible')["detail"]
    assert detail.endswith("has nothing drawn at its place")


def test_a_pages_ids_are_selectors_and_show_on_request(page):
    assert ['id="save"' in page.call("snapshot", ids=ids)["aria"] for ids in (False, True)] == [
        False,
        True,
    ]
    assert "2 elements match" in page.attempt(click="[id=tools] button")["detail"]
    page.step(click='[id="save"]')
    page.step(wait='[id="save"] is exactly "Kept"')
    page.step(expect={"that": "There are 2 buttons", "within": "[id=tools]"})


@pytest.mark.parametrize(("drawn", "answer"), [("painted", "unsure"), ("nothing", "yes")])
def test_nothing_is_absent_from_a_part_that_the_app_paints_itself(show, drawn, answer):
    app = show(["painted_qt.py", drawn])
    assert answers(app, '"Review" is not visible', "There are no rows") == [answer] * 2
    assert answers(app, '"Review" is not visible', within="the Tools group") == ["yes"]


def test_a_menu_that_the_tree_lacks_may_be_open(show):
    app = show(["painted_qt.py"])
    assert answers(app, "No menu is open") == ["yes"]
    app.step(rightclick="Ready")
    assert answers(app, "No menu is open") != ["yes"]


@pytest.mark.parametrize(("colour", "answer"), [("red", "unsure"), ("black", "yes")])
def test_a_text_in_red_may_be_an_error_whatever_its_words(show, colour, answer):
    app = show(["painted_qt.py", colour])
    assert answers(app, "No error is shown") == [answer]


def test_a_qt_tab_is_not_called_enabled_for_want_of_a_word_from_the_app(show):
    app = show(["painted_qt.py"])
    assert answers(app, "The Later tab is enabled", "The First tab is enabled") == ["unsure", "yes"]
