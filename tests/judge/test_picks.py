import pytest
from support.trees import answer, app, node, pick, window

from deskhand.drivers.shaping import shaped
from deskhand.judge.base import ACCEPTED, Kind
from deskhand.judge.wording import menu_called, without_aside
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Span


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("Save", "Save As…"),
        ("the Save button", "Don't Save"),
        ("save", "Save all"),
        ("Delete", "Delete All"),
        ("Delete All", "Delete"),
        ("Cancel order", "Place order"),
        ("Cancel", "Cancel order"),
        ("Zoom in", "Zoom out"),
        ("Sign in", "Sign up"),
        ("Import", "Export"),
        ("Lock", "Unlock"),
        ("Increase", "Decrease"),
        ("Trash", "Delete"),
        ("new folder", "New"),
        ("New Folder", "New"),
        ("the close tab button", "Close"),
        ("Page 2", "Page 3"),
        ("C", "C++"),
        ("Last name", "Name"),
        ("Left to right", "Right to left"),
    ],
)
def test_a_missing_control_does_not_turn_into_another(target, name):
    found = pick(window(node("button", name), node("button", "Help")), target)
    assert found.node is None
    assert found.confidence < ACCEPTED


@pytest.mark.parametrize(
    ("target", "name", "exact"),
    [
        ("Save As", "Save As…", True),
        ('the "Replace all in" button', "Replace all in:", True),
        ("the next button", "Next (F3)", True),
        ("Don't Save", "Don’t Save", True),
        ("the A button", "A", True),
        ("保存", "保存(S)", True),
        ("the СОХРАНИТЬ button", "Сохранить", True),
        ("the सहेजें button", "सहेजें", True),
        ("Offnen", "Öffnen", False),
        ("the Prefrences button", "Preferences", False),
        ("the settings button", "Preferences", False),
        ("the gear icon", "⚙", False),
        ("the reload button", "view-refresh-symbolic", False),
        ("Export", "Export CSV", False),
        ("the Choose File button", "Choose File: No file chosen", True),
        ("the button that prints the document", "Print", False),
    ],
)
def test_a_pick_says_whether_the_name_was_given_as_it_stands(target, name, exact):
    button = shaped(node("button", name))
    found = pick(window(node("button", "Help"), button), target)
    assert (found.node, found.exact) == (button, exact)


def test_a_tie_abstains_and_offers_both():
    twins = node("button", "Reset"), node("button", "Reset")
    found = pick(window(*twins), "Reset")
    assert found.node is None
    assert tuple(guess.node for guess in found.guesses) == twins
    assert found.reason == "2 elements fit equally well"


def test_a_popup_wins_over_a_dialog_and_a_dialog_over_its_window():
    behind, middle, front = (node(r, "Close") for r in ("button", "button", "menu_item"))
    windows = node("window", "Pad", behind), node("dialog", "Find", middle)
    assert pick(app(*windows), "Close").node == middle
    assert pick(app(*windows, node("menu", "", front, states="popup")), "Close").node == front
    assert pick(app(*windows), "Close in the Pad window").node == behind


def test_the_kind_chooses_among_namesakes():
    field, button = node("text_field", "Wrap", value=""), node("button", "Wrap")
    box, combo = node("check_box", "Wrap", states="checkable disabled"), node("combo_box", "Wrap")
    assert pick(window(field, button, box), "Wrap", Kind.FILL).node == field
    assert pick(window(field, button, box), "Wrap", Kind.CHECK).node == box
    assert pick(window(field, button, combo), "Wrap", Kind.SELECT).node == combo
    assert pick(window(field, button, box), "Wrap").node is None


def test_only_hovering_takes_plain_text():
    text = node("static_text", "Ready")
    assert pick(window(text), "Ready").node is None
    assert pick(window(text), "Ready", Kind.HOVER).node == text


def test_an_ordinal_counts_the_rows_that_are_scrolled_away():
    items = [node("list_item", name) for name in ("Fig", "Kiwi", "Lime")]
    judged = window(node("list", "Fruit", *items, rows=Span(4, 7, 20)))
    assert pick(judged, "the sixth item").node == items[1]
    assert pick(judged, "the first item").node is None
    assert pick(judged, "the last item").node is None


@pytest.mark.parametrize("target", ["the document", "the text area", "the editor"])
def test_an_office_document_is_filled_through_its_paragraph(target):
    paragraph = node("text_field", value="", states="editable")
    font = node("text_field", "Font", value="Serif", states="editable")
    judged = window(font, node("web_area", "Letter", paragraph))
    assert pick(judged, target, Kind.FILL).node == paragraph


def test_a_cell_of_a_sheet_is_found_by_its_address():
    cells = [node("table_cell", name, value="7", states="sheet") for name in ("B3", "B30")]
    judged = window(node("table", "Sheet1", *cells, states="sheet"))
    assert pick(judged, "cell B3", Kind.FILL).node == cells[0]
    assert pick(judged, "cell B4", Kind.FILL).node is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"description": "To be replaced"}, {"description": "Replacing text"}),
        ({"name": "Search for"}, {"name": "Replace with"}),
        ({"name": "Text to replace"}, {"name": "Replacement"}),
    ],
)
def test_what_is_to_be_replaced_is_not_what_replaces_it(old, new):
    old, new = (node("text_field", value="", **words) for words in (old, new))
    assert pick(window(old, new), "the text to be replaced", Kind.FILL).node == old
    assert pick(window(new), "the text to be replaced", Kind.FILL).node is None


def test_a_field_goes_by_the_title_on_the_line_above_it():
    def field(y):
        return node("combo_box", "Access", value="Read", bounds=Rect(80, y, 200, 30))

    def text(name, x, y):
        return node("static_text", name, bounds=Rect(x, y, 60, 17))

    owners, others = field(25), field(125)
    judged = window(
        text("Owner:", 0, 0), text("Ada", 80, 0), owners, text("Others", 0, 100), others
    )
    assert pick(judged, "the Others drop-down", Kind.SELECT).node == others
    assert pick(judged, "the Ada drop-down", Kind.SELECT).node is None


def test_a_column_of_a_board_is_its_heading_unless_a_table_has_one():
    heading, header = node("heading", "Done"), node("table_cell", "Done", states="header")
    table = node("table", "", node("table_row", "", header))
    assert pick(window(heading), "the Done column", Kind.HOVER).node == heading
    assert pick(window(heading, table), "the Done column", Kind.HOVER).node == header


def test_a_menu_goes_by_its_usual_names_and_a_plain_button_is_none():
    menu = node("button", "Primary menu")
    tree = window(node("button", "Delete selection"), menu).tree
    assert [menu_called(tree, name) for name in ("Main menu", "Hamburger")] == [menu, menu]
    assert menu_called(tree, "Selection") is None


def test_an_option_is_chosen_from_a_button_only_if_that_opens_something():
    modes = node("button", "Basic", description="Mode selection", states="expandable")
    assert pick(window(modes), "the mode drop-down", Kind.SELECT).node == modes
    assert pick(window(node("button", "Delete selection")), "selection", Kind.SELECT).node is None


def test_what_a_name_has_in_brackets_may_be_left_out_unless_it_changes_the_action():
    assert without_aside("DOS / Windows (CR LF)") == "DOS / Windows"
    assert without_aside("Delete (permanently)") == "Delete (permanently)"


def test_the_number_of_something_is_its_spin_button():
    guests = node("spin_button", "Guests", value="1")
    assert pick(window(guests), "the number of guests", Kind.FILL).node == guests
    names = node("text_field", "Guests", value="")
    assert pick(window(names), "the number of guests", Kind.FILL).node is None


def listing(*files):
    def row(texts, states=""):
        return node("table_row", "", *(node("table_cell", t, states=states) for t in texts))

    rows = [row(file) for file in files]
    return window(node("table", "Files", row(("Name", "Type"), "header"), *rows)), rows


@pytest.mark.parametrize(
    "target", ["Docs", "the Docs folder", "the Documents folder", "the Python directory"]
)
def test_a_missing_folder_does_not_turn_into_a_file_by_its_type(target):
    judged, _ = listing(("a.json", "JSON document"), ("b.py", "Python script"))
    assert pick(judged, target).node is None
    assert answer(judged, f"There is {target.replace('the', 'a')}") is not True


def test_a_file_goes_by_its_extension_or_its_stem_but_a_folder_not_by_a_part_of_its_name():
    judged, (script, _) = listing(("build.py", "Python script"), ("Python 3 notes", "Folder"))
    assert [pick(judged, f"the {name} file").node for name in ("PY", "build")] == [script] * 2
    assert [pick(judged, words).node for words in ("the Python folder", "build")] == [None] * 2


def test_a_noun_with_a_capital_is_first_the_name_of_a_control():
    judged = window(node("tab", "Table"), node("table", "Parts"))
    roles = [pick(judged, words, Kind.HOVER).node.role for words in ("Table", "the table")]
    assert roles == ["tab", "table"]
