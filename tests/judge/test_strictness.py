"""Lenient to find, strict to assert: near misses that must not be picked, and must not pass."""

import asyncio

import pytest
from support.trees import answer, app, node, pick, table, verdict, window

from deskhand.errors import BadArgument
from deskhand.judge.base import Kind
from deskhand.judge.local import LocalJudge
from deskhand.judge.menus import first_entry
from deskhand.tree.geometry import Rect


def text(name, x=0, y=0, role="static_text"):
    return node(role, name, bounds=Rect(x, y, 90, 20))


STOCK = window(
    table(
        ("Item", "Quantity", "Price", "Bought"),
        ("Drill bit", "15", "$2.00", "03.02.2026"),
        ("Jonson", "9", "$10.50", "14.02.2026"),
        ("Screwdrive", "2", "$1,200.00", "01.01.2027"),
    ),
    node("tab_group", "", node("tab", "README.md"), node("tab", "cart.py", states="selected")),
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Screwdriver is in the table", False),
        ("Screwdrive is in the table", True),
        ("Screwdrives is in the table", False),
        ("Drill is in the table", False),
        ("Drill is not in the table", True),
        ('"Drill" is in the table', None),
        ('"drill bit" is in the table', False),
        ("Johnson is not listed", True),
        ("There is a main.py tab", False),
        ("There is a cart.py tab", True),
        ("There is an art.py tab", False),
        ("The Quantity of Jonson is 9", True),
        ("The Quantity of Jonson is 10.50", False),
        ("The Quantity of Johnson is 9", None),
        ("The Price of Screwdrive is 1200", True),
        ("The Price of Screwdrive is €1,200.00", False),
        ("The Price of Jonson is between 10 and 11", True),
        ("The Price of Jonson is between 4 and 5", False),
        ("Jonson was bought on 2026-02-14", True),
        ("Jonson was bought on Feb 15, 2026", False),
        ("The Price column is sorted", True),
        ("The Price column is sorted in descending order", False),
        ("The table is sorted by Quantity, highest first", True),
        ("The table is sorted by Bought", True),
        ("The Item column is in alphabetical order", True),
        ("Jonson has a higher price than Drill bit", True),
        ("Jonson has a higher quantity than Drill bit", False),
        ("Jonson is cheaper than Screwdrive", True),
        ("Jonson costs more than Drill bit", True),
        ("Jonson costs less than Drill bit", False),
        ("Jonson was bought on 2026-02-14 and costs $10.50", True),
        ("Jonson was bought on 2026-02-14 and costs $2.00", False),
        ("Screwdrive has the highest price", True),
        ("Jonson has the lowest quantity", False),
        ("Every price is above $1", True),
        ("Every quantity is at least 3", False),
        ("Two rows have a quantity of at least 9", True),
        ("The table has 3 products", True),
        ("Nothing is selected", None),
    ],
)
def test_a_record_is_what_it_says_and_no_more(claim, expected):
    assert answer(STOCK, claim) is expected


@pytest.mark.parametrize(
    "target",
    ['"Drill"', "Drill", "drill", "the Drill row", "Johnson", "Screwdriver", "the Price of Drill"],
)
def test_a_record_is_never_corrected_or_stretched_by_any_judge(target):
    found = pick(STOCK, target)
    assert found.node is None
    assert found.is_final or target in {"drill", "the Drill row"}


def test_a_person_goes_by_a_first_name_where_it_is_plain_that_it_is_one():
    def people(title):
        return window(table((title, "Seats"), ("Ada Lovelace", "3"), ("Bob Chen", "7")))

    assert pick(people("Name"), "Ada's seats").node.name == "3"
    assert pick(people("Customer"), "the seats of Ada").node.name == "3"
    assert pick(people("Name"), "the seats of Ada").node is None
    assert answer(people("Name"), "Bob has more seats than Ada") is True
    assert answer(people("Name"), "Ada is not in the table") is None


@pytest.mark.parametrize(
    ("shown", "positive", "negative"),
    [
        ("Saved", True, False),
        ("Saved.", True, False),
        ("No errors. Saved", True, False),
        ("Unsaved changes", False, True),
        ("Not saved", False, True),
        ("Error: changes could not be saved", False, True),
        ("Not Saved", False, None),
        ("SAVED", False, None),
        ("Saved: no", False, None),
        ("Saved with errors", None, None),
        ("Saved 2 of 3 files", None, None),
        ("Saved 0 files", None, None),
        ("Almost Saved", None, None),
        ("Failed to mark it Saved", None, None),
    ],
)
@pytest.mark.parametrize(
    "claims",
    [
        ('The text "Saved" is shown', '"Saved" is not shown'),
        ('The status bar shows "Saved"', 'The status bar does not show "Saved"'),
        ('There is a "Saved" message', 'There is no "Saved" message'),
    ],
)
def test_quoted_text_is_exact_and_is_not_found_in_its_own_denial(shown, positive, negative, claims):
    judged = window(node("status", "", text(shown)), node("button", "Save"))
    assert [answer(judged, claim) for claim in claims] == [positive, negative]


def test_a_denial_counts_across_the_parts_of_a_line_and_without_quotation_marks():
    split = window(text("Not"), text("Saved", x=92))
    assert answer(split, '"Saved" is shown') is False
    assert answer(window(node("status", "Not saved")), "The status bar says Saved") is False
    failed = window(node("alert", "Error: disk full"))
    assert answer(failed, 'The error message contains "disk full"') is True


@pytest.mark.parametrize(
    ("target", "there"),
    [
        ("the Window menu", node("button", "Zoom to fit window")),
        ("the spin button", node("text_field", "Search", value="")),
        ("the text tool", node("menu_bar", "", node("menu_item", "Text"))),
        ("the Wrap button", node("check_box", "Wrap", states="checkable")),
        ("the Size slider", node("combo_box", "Size", value="S")),
    ],
)
def test_a_role_that_is_named_must_fit(target, there):
    assert pick(window(there), target).node is None


def test_a_row_of_plain_titles_is_no_folder():
    titles = node("table_row", "", text("Name"), text("Size", x=100))
    rows = [node("table_row", "", text(name, y=30, role="table_cell")) for name in ("A", "B")]
    judged = window(node("table", "", titles, node("list", "", *rows)))
    assert pick(judged, "the first folder in the list").node == rows[0]


def test_of_windows_that_are_peers_none_is_meant():
    def sheet(number):
        states = "active" if number == 7 else ""
        return node("window", f"Sheet {number}", node("button", "Apply"), states=states)

    judged = app(*map(sheet, range(30)))
    assert pick(judged, "the Apply button").reason == "30 elements fit equally well"
    assert pick(judged, "Apply in the Sheet 3 window").node in judged.tree.root.children[3].children


def test_a_lenient_pick_says_what_it_forgave():
    judged = window(node("button", "Preferences"), node("button", "Export CSV"))
    found = [pick(judged, words).lenience for words in ("Prefrences", "Export", "Preferences")]
    assert found == ["a typo was corrected", "its name says more", ""]
    assert answer(judged, "The Prefrences button is enabled") is None


def test_what_is_not_understood_is_unsure():
    judged = window(node("text_area", "Preview", value="Hello from the build"))
    assert answer(judged, "The preview contains the test message") is None
    assert answer(judged, 'The preview contains "the test message"') is False


def test_nothing_is_absent_from_an_app_with_no_window():
    found = verdict(app(), 'There is no "Error" message')
    assert (found.truth, found.is_final) == (None, True)


def test_names_are_found_past_a_mnemonic_and_an_accent():
    save, box = node("menu_item", "保存(S)"), node("check_box", "Expression régulière")
    judged = window(node("menu_bar", "", save), box)
    assert first_entry(judged.tree, ["保存"]) == save
    assert pick(judged, "Expression reguliere", Kind.HOVER).node == box


CARDS = window(
    *(text("Revenue"), text("$48,210", y=22), text("Orders", x=200), text("120", x=200, y=22)),
    *(text("Summe", y=100), text("20.684,00 €", x=100, y=100)),
    text("total=42", y=200),
    node("button", "Slide"),
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Revenue is $48,210", True),
        ("Revenue is 120", False),
        ("The Orders card shows 120", True),
        ("The Orders card shows 12", False),
        ("Orders is less than Revenue", True),
        ("Summe is 20684", True),
        ("Summe is 20.684,00 €", True),
        ("Summe is 20.68", False),
        ("The total is 42", True),
        ("The total is 4", False),
    ],
)
def test_a_value_goes_by_the_caption_beside_it_or_over_it(claim, expected):
    assert answer(CARDS, claim) is expected


@pytest.mark.parametrize(
    ("question", "line"),
    [("What is the total?", "total=42"), ("What placeholders are on the slide?", None)],
)
def test_a_question_gets_its_answer_or_none(question, line):
    passage = asyncio.run(LocalJudge().read(CARDS, question))
    assert (passage.first and passage.first.name) == line


DETAILS = window(
    table(("Item", "Weight (kg)", "Version"), ("Saw", "3", "1.10"), ("Awl", "1", "1.9")),
    node("text_field", "Speed", value="5 Mb"),
    text("Limit: 20 mW"),
    node("button", "Approved"),
    node("button", "Copy link"),
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The Weight of Saw is 3 kg", True),
        ("The Weight of Saw is 3 g", None),
        ("The Weight of Saw is $3", None),
        ("The Version of Saw is 1.10", True),
        ("The Version of Saw is 1.1", False),
        ("The Version of Saw is less than 1.9", None),
        ("Speed is 5 Mb", True),
        ("Speed is 5 MB", None),
        ("The window shows 20 mW", True),
        ("The window shows 20 MW", None),
        ("The Approved button is enabled", True),
        ("The Approve button is enabled", None),
        ("The Copy button is enabled", None),
    ],
)
def test_a_unit_a_version_and_a_commands_name_are_not_stretched(claim, expected):
    assert answer(DETAILS, claim) is expected


@pytest.mark.parametrize("said", ["404", "502 Bad Gateway", "ENOSPC: write", "Code 0x80070005"])
def test_a_code_may_be_an_error(said):
    assert answer(window(text(said, role="heading")), "No error is shown") is None


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('The Email field shows "ada@example.com"', None),
        ("Email shows ada@example.com", None),
        ('Email is "ada@example.com"', False),
        ('The Email field contains "ada@example.com"', False),
        ("The Email field is empty", True),
        ('text_field[placeholder="ada@example.com"] is visible', True),
        ('text_field[placeholder="Search"] is visible', False),
    ],
)
def test_a_placeholder_is_not_taken_for_a_value(claim, expected):
    field = node("text_field", "Email", value="", placeholder="ada@example.com")
    assert answer(window(field), claim) is expected


def test_a_pattern_that_would_never_end_is_refused():
    with pytest.raises(BadArgument, match="took over 1 s"):
        answer(window(node("text_field", "Code", value="a" * 60 + "!")), "Code matches /^(a|aa)+$/")


def test_a_pane_is_neither_its_rows_nor_what_it_is_named_after():
    rows = node("list_item", "Arrival", states="selectable selected"), node("list_item", "Guests")
    judged = window(node("group", "Strings", node("list", "", *rows)), node("group", "Warnings"))
    assert answer(judged, '"Guests" is the selected string') is not True
    assert answer(judged, "No warnings are listed") is not False


def test_a_text_that_is_missing_is_told_with_what_is_there_instead():
    bar = window(node("status", "", text("Saving…")))
    assert 'only "Saving…"' in verdict(bar, 'The status bar says "Done"').reason
    assert 'the nearest is "Drill bit"' in verdict(STOCK, 'The table shows "Drill bits"').reason


TRIPS = window(
    table(
        ("Trip no.", "Ship", "Departure", "Arrival", "Seats"),
        ("7", "Heron", "09:05", "11:40", "8"),
        ("8", "Tern", "11:40", "14:00", "7"),
    ),
    node(
        "group",
        "Extras",
        *(node("check_box", name, states="checkable checked") for name in ("Meal", "Cabin")),
        node("check_box", "Bicycle", states="checkable"),
    ),
    node("check_box", "I agree", states="checkable checked"),
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Heron arrives at 11:40", True),
        ("Heron leaves at 11:40", False),
        ("Tern arrives at 11:40", False),
        ("Tern does not arrive at 11:40", True),
        ("Tern arrives after 13:00", True),
        ("Heron expires at 11:40", None),
        ("Gull does not arrive at 11:40", None),
        ("Trip 7 departs at 09:05", True),
        ("Trip 8 departs at 09:05", False),
        ("Trip 9 departs at 09:05", None),
        ("Invoice 7 departs at 09:05", None),
        ("The table has a row that contains Heron and contains 14:00", False),
        ("Two of the extras are ticked", True),
        ("Three extras are ticked", False),
        ("Two of the drinks are ticked", None),
    ],
)
def test_a_verb_names_a_column_and_a_number_names_a_row(claim, expected):
    assert answer(TRIPS, claim) is expected


@pytest.mark.parametrize(("states", "is_shown"), [("", True), ("focused", False)])
def test_a_placeholder_that_the_focus_hides_is_not_shown(states, is_shown):
    field = node("text_field", "Name", placeholder="Ada King", states=f"hides_placeholder {states}")
    assert (answer(window(field), '"Ada King" is shown') is True) == is_shown


@pytest.mark.parametrize("claim", ["Humidity is not below 40%", "Humidity is more than 30%"])
def test_a_bound_is_no_figure_to_compare(claim):
    caption = node("static_text", "Humidity", bounds=Rect(0, 0, 60, 20))
    screen = window(caption, node("static_text", "< 40%", bounds=Rect(70, 0, 60, 20)))
    assert answer(screen, claim) is None


def test_a_masked_field_does_not_show_that_the_password_is_visible():
    screen = window(node("text_field", "Password", value="x", states="secret editable"))
    claims = "The password is visible", "The Password field is visible"
    assert [answer(screen, claim) for claim in claims] == [None, True]


@pytest.mark.parametrize(
    ("value", "limits", "truth"),
    [("1", (0, 1), True), ("1", (0, 100), False), ("100", (0, 200), False), ("100", None, None)],
)
def test_a_percentage_is_of_the_bars_own_range(value, limits, truth):
    screen = window(node("progress_bar", "Upload", value=value, limits=limits))
    assert answer(screen, "Upload is 100%") is truth


def test_a_bare_number_may_be_a_percentage_of_a_bar_that_counts_past_100():
    screen = window(node("progress_bar", "Upload", value="100", limits=(0, 200)))
    assert [answer(screen, f"Upload is {number}") for number in (100, 150)] == [None, False]


def texts(*placed):
    return [node("static_text", text, bounds=Rect(x, y, 60, 16)) for text, x, y in placed]


def test_a_price_that_runs_into_another_may_be_struck_out():
    old, new = texts(("$29", 0, 30), ("$19 / month", 62, 30))
    heading = node("heading", "Pro", bounds=Rect(0, 0, 200, 20))
    screens = window(heading, old), window(heading, old, new)
    assert [answer(screen, "Pro costs $29") for screen in screens] == [True, None]


def test_a_term_goes_with_the_value_after_it_and_not_the_figure_before():
    parts = texts(("Seats", 0, 0), ("12", 40, 16), ("Plan", 0, 32), ("Team", 40, 48))
    screen = window(node("list", "", *parts))
    assert [answer(screen, claim) for claim in ('Plan is "Team"', "Plan is 12")] == [True, False]


@pytest.mark.parametrize(("names", "truth"), [("a.txt b.png", True), ("Omar Pia", None)])
def test_rows_count_as_files_only_if_they_seem_to_be(names, truth):
    screen = window(node("list", "", *(node("list_item", name) for name in names.split())))
    assert answer(screen, "There are 2 files") is truth


def test_an_arrow_is_no_part_of_a_buttons_name():
    screen = window(node("button", "< Back"), node("button", "Next >", states="disabled"))
    assert answer(screen, "Back is enabled and Next is disabled") is True


def test_a_share_of_some_things_does_not_say_that_all_were_done():
    screen = window(node("status", "3 of 4 reminders sent"))
    claims = (f'"{text} reminders sent" is shown' for text in ("4", "3 of 4"))
    assert [answer(screen, claim) for claim in claims] == [None, True]


def test_a_box_that_is_ticked_and_greyed_out_is_on_but_not_surely_enabled():
    screen = window(node("check_box", "Wrap", states="checkable checked disabled"))
    assert [answer(screen, f"Wrap is {word}") for word in ("on", "enabled")] == [True, None]


def test_the_button_below_a_cards_title_is_in_that_card_and_below_a_row_in_the_next():
    def item(name, y, height):
        buy = node("button", "Buy", bounds=Rect(100, y + height - 24, 60, 24))
        return node("list_item", name, buy, bounds=Rect(0, y, 200, height))

    for height, meant in ((90, 0), (24, 1)):
        items = item("Cedar", 0, height), item("Elm", height, height)
        found = pick(window(node("list", "", *items)), "the Buy button below Cedar").node
        assert found.key == items[meant].children[0].key


def test_a_log_is_not_the_first_of_its_messages():
    chat = window(node("status", "Chat", text("Hello"), text("Goodbye", y=20)))
    assert answer(chat, "The first message in the Chat contains Goodbye") is not True
