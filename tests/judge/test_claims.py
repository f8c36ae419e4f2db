import pytest
from support.trees import answer, app, node, verdict, window

from deskhand.drivers.shaping import shaped
from deskhand.judge.query_text import written
from deskhand.tree.addresses import CellRange
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Span
from deskhand.tree.redact import MASK

FORM = window(
    node("check_box", "Show grid", states="checkable checked"),
    node("check_box", "Wrap", states="checkable"),
    node("text_field", "Amount", value="-42", states="editable focused"),
    node("text_field", "Title", value="Salt and pepper is not sweet", states="editable"),
    node("text_field", "Password", value=MASK, states="editable secret"),
    node("button", "Save As…", states="disabled"),
    node("static_text", "12:00:01"),
)
FRUIT = [node("list_item", name) for name in ("Fig", "Kiwi")]
SCROLLED = window(
    node("toolbar", "", node("button", "Add"), node("button", "Sort")),
    node(
        "list", "Fruit", *FRUIT, node("list_item", "Lime", states="offscreen"), rows=Span(0, 3, 9)
    ),
)
BLOCKED = app(
    node("dialog", "Rename", node("text_field", "Name"), node("button", "OK"), states="modal"),
    node("window", "Pad", states="blocked"),
)
SHEET = window(
    node(
        "table",
        "Sheet1",
        node("table_cell", "B2", value="15", states="sheet"),
        states="sheet",
        cells=CellRange((0, 0), (44, 18)),
    )
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Show grid is checked", True),
        ("The grid is hidden", False),
        ("Wrap isn't checked.", True),
        ("Show grid and Wrap are checked", False),
        ("Wrap is off and the Amount field has focus", True),
        ("Amount is -42", True),
        ("Amount is 42", False),
        ("Amount is less than 0", True),
        ("Amount is wrong", None),
        ('The Title field is "Salt and pepper is not sweet"', True),
        ('The Title field is "Salt"', False),
        ('The Title field does not contain "pepper"', False),
        ('The Password field is "hunter2"', None),
        ('The Password field contains "REDACTED"', None),
        ('The Password field does not contain "hunter2"', None),
        ("The Password field is empty", False),
        ("The Password field is not empty", True),
        ("There is a Save button", None),
        ("There is no Print button", True),
        ("The Print button is disabled", None),
        ("The Print button is not disabled", None),
        ('The window title is "Draft - Pad"', True),
        ('The window title contains "Final"', False),
        ("The layout looks tidy", None),
    ],
)
def test_claims_about_a_form(claim, expected):
    assert answer(FORM, claim) is expected


@pytest.mark.parametrize(
    ("judged", "claim", "expected"),
    [
        (SCROLLED, "Lime is in the list", True),
        (SCROLLED, "Plum is in the list", None),
        (SCROLLED, "The list does not contain Plum", None),
        (SCROLLED, "There is no Remove button", None),
        (SCROLLED, "The toolbar has no Remove button", True),
        (SCROLLED, "The list has 9 items", True),
        (SCROLLED, "The list has 3 items", False),
        (SCROLLED, "No item is selected", None),
        (BLOCKED, "No error dialog is open", True),
        (BLOCKED, "The dialog has no Cancel button", True),
        (BLOCKED, "There is no Cancel button", None),
        (BLOCKED, '"Saved" is not shown', None),
        (SHEET, "Cell B2 is 15", True),
        (SHEET, "B2 is empty", False),
        (SHEET, "cell B3 is empty", True),
        (SHEET, "Cell B3 contains 15", False),
        (SHEET, "Cell B99 is empty", None),
    ],
)
def test_a_cut_tree_proves_only_what_it_shows(judged, claim, expected):
    assert answer(judged, claim) is expected


def test_a_verdict_names_its_subject_and_the_reading_that_passed():
    box, found = FORM.tree.root.children[0].children[0], verdict(FORM, "Show grid is checked")
    assert found.subjects == (box,)
    assert (
        written(found.query)
        == "HasState(Named('Show grid', 'grid', 'noun_in_name', True), 'checked')"
    )


def tab(name, y, states=""):
    return node("tab", name, states=states, bounds=Rect(0 if states else 80 - y, 40 + y, 80, 30))


@pytest.mark.parametrize(
    "layout",
    [
        lambda page: [node("tab_group", "", tab("General", 0, "selected"), tab("Other", 0), page)],
        lambda page: [node("tab_group", "", tab("General", 0, "selected"), tab("Other", 80)), page],
        lambda page: [tab("General", 0, "selected"), tab("Other", 0), page],
    ],
    ids=["page among the tabs", "two rows", "no strip"],
)
def test_nothing_is_absent_from_a_selected_tab_because_its_page_is_hard_to_find(layout):
    page = node("static_text", "Error: disk full", bounds=Rect(0, 200, 600, 20))
    judged = app(shaped(node("window", "Pad", *layout(page))))
    assert answer(judged, 'There is no "disk full" error in the General tab') is False
