"""What is seen only in part, or is taken for something else, neither passes nor leaks."""

import asyncio

import numpy as np
import pytest
from support.trees import app, node, verdict, window

from deskhand.engine.actions.intents import on_or_off
from deskhand.sight.secrets import beside_secret_labels
from deskhand.sight.worker.fitting import trimmed
from deskhand.sight.worker.phrases import Phrase
from deskhand.sight.worker.redrawing import Redrawer
from deskhand.sight.worker.surfaces import Surface
from deskhand.sight.worker.tables import table_of
from deskhand.steps.misreadings import checked
from deskhand.tree.geometry import Rect


def truth(screen, claim):
    return asyncio.run(checked(verdict(screen, claim), claim, screen)).truth


def test_nothing_is_absent_from_a_text_area_whose_lines_are_cut():
    screen = window(node("text_area", "Log", value="upload to", states="seen clipped"))
    assert truth(screen, 'The Log text area contains "upload"') is True
    assert truth(screen, 'The Log text area does not contain "FAILED"') is None


def test_a_lone_digit_may_have_been_taken_for_an_icon():
    screen = window(node("static_text", "Errors:", states="seen"))
    assert [truth(screen, f'"{text}" is not shown') for text in ("Errors: 0", "0")] == [None] * 2


@pytest.mark.parametrize(("text", "truth"), [("Done", None), ("Dône", None), ("Queue", True)])
def test_nothing_is_absent_that_a_second_reading_finds(text, truth):
    box, claim = Rect(0, 0, 300, 200), '"Done" is not shown'
    screen = app(node("window", "Flow", node("static_text", "Start", states="seen"), bounds=box))

    async def overlooked():
        return [node("static_text", text, states="seen", bounds=box, doubts=(text,))]

    found = asyncio.run(checked(verdict(screen, claim), claim, screen, (), overlooked))
    assert (found.truth, text in found.reason) == (truth, False)


def despite(text, claim):
    """The verdict on a row and a bar, on each of which a second reading finds a text."""
    row, bar = Rect(0, 0, 300, 20), Rect(0, 100, 300, 20)
    months = node("list", "Months", node("list_item", "March", bounds=row), bounds=row)
    upload = node("progress_bar", "Upload", value="40", bounds=bar)
    screen = app(node("window", "Report", months, upload, bounds=Rect(0, 0, 300, 200)))

    async def overlooked():
        return [node("static_text", text, states="seen", bounds=box) for box in (row, bar)]

    return asyncio.run(checked(verdict(screen, claim), claim, screen, (), overlooked))


@pytest.mark.parametrize(("text", "truth"), [("Failed", None), ("", None), ("Queued", True)])
@pytest.mark.parametrize("subject", ["The March row", "The Upload progress bar", "The window"])
def test_an_element_contains_what_is_painted_on_it_and_may_contain_what_is_unread(
    subject, text, truth
):
    assert despite(text, f'{subject} does not contain "Failed"').truth is truth


@pytest.mark.parametrize(
    ("claim", "truth"),
    [("No error is shown", None), ("No dialog is open", True), ("The list has 1 item", True)],
)
def test_unread_words_may_be_a_message_but_no_other_kind_of_element(claim, truth):
    assert despite("", claim).truth is truth


def test_a_claim_that_unread_words_may_bear_out_still_says_what_is_there():
    found = despite("", '"Marsh" is shown')
    assert (found.truth, '"March"' in found.reason) == (None, True)


@pytest.mark.parametrize(
    ("claim", "told", "read"),
    [
        ("There is no progress bar", True, None),
        ("There is no status bar", True, None),
        ("There is no table", True, None),
        ("There is 1 button", True, None),
        ("There is no Delete button", True, True),
        ("No dialog is open", True, True),
    ],
)
def test_pixels_show_that_a_label_is_absent_but_not_that_a_kind_is(claim, told, read):
    screens = (window(node("button", "Save", states=states)) for states in ("", "seen"))
    assert [truth(screen, claim) for screen in screens] == [told, read]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("No dialog is open", None),
        ("No dialog is in view", None),
        ("The Discard dialog is not open", None),
        ("The Print dialog is not open", True),
    ],
)
def test_a_window_that_is_drawn_as_one_piece_may_draw_a_dialog_in_itself(claim, expected):
    question = node("static_text", "Discard the draft?", states="seen")
    assert truth(app(node("window", "Mail", question, states="one_piece")), claim) is expected


def test_a_column_of_cards_is_not_only_its_first():
    cards = (
        node("text_field", name, value=text, states="seen", bounds=Rect(0, y, 100, 30))
        for name, text, y in (("Done", "Set up CI", 0), ("", "Buy domain", 40))
    )
    screen = window(*cards)
    claims = (f'Done does not contain "{text}"' for text in ("Buy domain", "Fix login"))
    assert [truth(screen, claim) for claim in claims] == [None, True]


def test_a_phrase_that_crosses_into_the_next_column_leaves_both_cells_in_doubt():
    paper = Surface(1, Rect(0, 0, 200, 100), (255, 255, 255), 1, is_box=True, is_snug=False)
    line = [Phrase(Rect(85, 20, 50, 10), paper, text="3 -4.50")]
    (row,) = table_of([line], [range(100), range(100, 200)], paper.box).children
    assert [bool(cell.doubts) for cell in row.children] == [True, True]


def test_a_word_beside_a_secrets_label_is_secret_whatever_it_is_taken_to_be_in():
    rows = [("Master password", "Falcon-27v"), ("Password", "Change"), ("City", "Oslo-2")]
    rows.append(("Password", "required"))
    parts = (
        node(role, text, bounds=Rect(x, 60 * line, 100, 20))
        for line, texts in enumerate(rows)
        for role, x, text in zip(("static_text", "button"), (0, 110), texts, strict=True)
    )
    assert list(beside_secret_labels(node("window", "", *parts))) == ["Falcon-27v"]


@pytest.mark.filterwarnings("error")
def test_noise_proves_no_number():
    chance, redrawer = np.random.default_rng(0), Redrawer()
    for _ in range(8):
        ink = (chance.random(chance.integers(1, 30, 2)) > 0.5).astype(np.uint8) * 255
        word = "".join(chance.choice(list("0159.-O"), 3))
        assert not ink.any() or redrawer.fit(word, trimmed(ink)) is None


def seen_table(*rows):
    cells = ([node("table_cell", text, states="seen") for text in row] for row in rows)
    lines = (node("table_row", "", *own, states="seen") for own in cells)
    return window(node("table", "", *lines, states="seen"))


def test_a_cell_may_be_a_flat_button():
    screen = seen_table(("Pen", "2", "Remove"), ("Ink", "4", "Remove"))
    claims = "There is no Remove button", "There is no Print button"
    assert [truth(screen, claim) for claim in claims] == [None, True]


def test_a_first_row_of_words_may_be_titles():
    body = ("Ada", "Oslo"), ("Eve", "Rome")
    assert truth(seen_table(("Name", "City"), *body), "The table has 3 rows") is None
    assert truth(seen_table(("Bob", "Area 51"), *body), "The table has 3 rows") is True


def test_a_doubted_semicolon_may_be_a_colon():
    line = node("text_area", "Terminal", value="Remote; gone", states="seen terminal")
    screen = window(line._replace(doubts=("Remote;",)))
    assert [truth(screen, f'"Remote{mark} gone" is shown') for mark in ":;"] == [None, None]


def test_a_toggle_whose_box_is_lost_is_neither_on_nor_off():
    assert on_or_off(node("check_box", "Sound", states="seen checkable")) == "off"
    assert on_or_off(node("static_text", "Sound", states="seen")) is None
