"""Claims that would pass if one word, of the claim or of the screen, were passed over."""

import pytest
from support.trees import answer, app, node, pick, table, window

from deskhand.tree.geometry import Rect

PRODUCTS = table(
    ("Product", "Supplier", "Status", "Weight (kg)", "Phone"),
    ("Saw", "Aldous Ltd", "Discontinued", "2", ""),
    ("Axe", "Brook", "Cancelled", "3", "555 0100"),
    ("Awl", "Brook", "In stock", "4", "Unknown"),
)
UNTITLED = table(("Name", "Price"), ("Saw", "5"), ("Axe", "7"))


def message(text):
    return node("status", "", node("static_text", text))


def box(name, is_on):
    return node("check_box", name, states="checkable checked" if is_on else "checkable")


def field(name, value):
    return node("text_field", name, value=value, states="editable")


def is_told_apart(parts, true, false):
    screen = window(*parts, node("button", "Close"))
    return (answer(screen, true), bool(answer(screen, false))) == (True, False)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("There are 3 products", "There are 3 orders"),
        ("The table shows three products", "The table shows three flights"),
        ("The product table has 3 rows", "The orders table has 3 rows"),
        ("The last product is Awl", "The last order is Awl"),
        ("There is a row for Saw", "There is an order for Saw"),
        ("Two products are from Brook", "There are 3 suppliers"),
        ("There are 3 rows", "There are 3 weights"),
        ("Product is the first column", "Status is the first column"),
        ("Two rows are not Discontinued", "Three rows are not Discontinued"),
        ("All products are not Sold", "All products are not Cancelled"),
        ("No product is from Cole", "No product is from Aldous"),
        ("No product is Sold", "No product is Discontinued"),
        ("No row has the status Sold", "No row has the status Canceled"),
        ("No weight is above 9 kg", "No product is above $1"),
        ("Saw is listed", "Saw is available"),
        ("Axe has a phone", "Saw has a phone"),
        ("The Phone column is not empty", "Awl has a phone"),
        ("Every weight is below 5 kg", "Every weight is below 5 g"),
    ],
)
def test_a_table(true, false):
    assert is_told_apart([PRODUCTS], true, false)


@pytest.mark.parametrize(
    ("around", "truth"),
    [
        ((), None),
        ((node("heading", "Open orders"),), True),
        ((node("heading", "Tasks for order 7"),), None),
        ((node("heading", "Orders"), node("static_text", "Showing 1-2 of 40")), None),
        ((node("heading", "Products"), node("link", "Orders")), None),
        ((node("tab_group", "", node("tab", "Orders", states="selected")),), True),
        ((node("tab_group", "", node("tab", "Orders")),), None),
    ],
)
def test_rows_are_orders_only_where_the_screen_says_so(around, truth):
    assert answer(window(*around, UNTITLED), "There are 2 orders") is truth


@pytest.mark.parametrize(
    ("control", "true", "false"),
    [
        (box("Show line numbers", False), "Line numbers are hidden", "Line numbers are shown"),
        (box("Toolbar", False), "The Toolbar box is visible", "The toolbar is visible"),
        (node("link", "Dashboard"), "The Dashboard link is shown", "The Dashboard is shown"),
        (node("link", "Dashboard"), '"Dashboard" is shown', "Dashboard is displayed"),
        (node("button", "Settings"), "Settings is shown", "The Settings are shown"),
        (node("button", "Enable sync"), "Enable sync is enabled", "Sync is enabled"),
        (box("Pause daily updates", True), "Pause daily updates is on", "Daily updates are on"),
        (box("Keep sound muted", True), "Keep sound muted is on", "The sound is on"),
        (node("link", "Dark mode"), "The Dark mode link is enabled", "Dark mode is enabled"),
        (field("Postcode", ""), "There is a postcode field", "There is a postcode"),
        (field("Wait in seconds", "30"), "The wait is 30", "The wait is 30 minutes"),
        (node("link", "Milo"), "Milo can be clicked", "Milo can be deleted"),
        (field("Timeout (ms)", "30"), "The timeout is 30 ms", "The timeout is 30 seconds"),
        (field("Heat", "20 °C"), "The heat is 20 °C", "The heat is 20 °F"),
        (field("Total excl. VAT", "10"), "Total excl. VAT is 10", "The VAT is 10"),
        (field("Total before tax", "10"), "Total before tax is 10", "The total after tax is 10"),
        (field("Pickup", "Tue 18 March"), "Pickup is 18 March", "Pickup is Friday 18 March"),
    ],
)
def test_a_control(control, true, false):
    assert is_told_apart([control], true, false)


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("You have been logged out.", "You have been logged out", "You have been logged in"),
        ("Alerts turned off.", "Alerts were turned off", "Alerts were turned on"),
        ("File upload cancelled.", "The upload was cancelled", "The file was uploaded"),
        ("Password reset link sent.", "The reset link was sent", "The password was reset"),
        ("Contact photo deleted.", "The photo was deleted", "The contact was deleted"),
        ("Ada was removed from the project.", "Ada was removed", "The project was removed"),
        ("Import failed: no header", "The import has failed", "The import has not failed"),
        ("Order placed with no fee.", '"Order placed" is shown', "The order was not placed"),
        ("Note on the task was deleted.", '"Note" is shown', "The task was deleted"),
        ("Ada's task was closed.", "Ada's task was closed", "Ada was closed"),
        ("Task sent to Bob by Ada.", "The task was sent to Bob", "The task was sent to Ada"),
        ("Invalid rows were removed.", '"Invalid rows" is shown', "No rows were removed"),
        ("Built with 2 warnings", "There is a warning", "There are no warnings"),
    ],
)
def test_a_message(text, true, false):
    assert is_told_apart([message(text)], true, false)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ('The dialog is titled "Options — Pad"', True),
        ('The dialog is titled "Options"', True),
        ('The dialog title does not contain "Pad"', False),
        ('The dialog is titled "Options — Notes"', False),
    ],
)
def test_a_title_is_what_the_title_bar_says(claim, truth):
    dialog = node("dialog", "Options", node("button", "Close"), title="Options — Pad")
    assert answer(app(dialog), claim) is truth


def test_a_column_of_yes_and_no_answers_for_its_title():
    users = table(("User", "Verified"), ("Ada", "Yes"), ("Bob", "No"))
    assert is_told_apart([users], "Bob is not Verified", "Ada is not Verified")
    assert is_told_apart([users], "One user is Verified", "No user is Verified")


def test_standing_help_reports_no_event():
    help_text = node("static_text", "Refunds are issued within 5 days.")
    assert answer(window(help_text), "The refund was issued") is None


def test_a_target_is_no_control_that_only_has_its_word():
    screen = window(node("link", "Products"), node("link", "Empty basket"), PRODUCTS)
    assert pick(screen, "the first product").node.text == "Saw"
    assert pick(screen, "the basket").node is None


def test_the_text_of_an_editor_is_its_document():
    parts = [node("static_text", "Signed in"), node("text_area", "", value="milk eggs")]
    assert is_told_apart(parts, 'The text contains "eggs"', 'The text does not contain "eggs"')


@pytest.mark.parametrize("claim", ["No warning is shown", "There is no warning about KD-5170"])
def test_a_warning_need_not_call_itself_one(claim):
    assert not answer(window(message("Insurance for KD-5170 ends in 6 days.")), claim)


def test_a_tab_that_is_showing_may_be_the_open_one():
    tabs = node("tab_group", "", node("tab", "Inbox", states="selected"), node("tab", "Sent"))
    assert is_told_apart([tabs], "The Inbox tab is showing", "The Sent tab is showing")


def test_a_link_is_not_the_place_that_it_leads_to():
    links = [node("link", n, bounds=Rect(x, 0, 70, 20)) for n, x in (("Depot", 0), ("Orders", 90))]
    assert answer(window(*links, PRODUCTS), "Saw was removed from the depot") is None


def test_a_row_need_not_say_that_it_is_unread():
    assert answer(window(PRODUCTS), "There are no unread items") is None


def test_an_amount_of_something_is_in_that_column():
    tasks = table(("Task", "Work", "Slack"), ("Roof", "14d", "4d"))
    assert is_told_apart([tasks], "Roof has 4d of slack", "Roof has 14d of slack")


def test_what_a_group_of_boxes_includes_may_be_what_is_ticked():
    parts = [node("group", "Extras", box("Bath", False), box("Walk", True))]
    assert is_told_apart(parts, "The extras include Walk", "The extras include Bath")


@pytest.mark.parametrize("side", ["right after", "listed directly after", "right below"])
def test_nothing_is_between_a_row_and_the_one_right_after_it(side):
    names = enumerate(("Saw", "Axe", "Awl"))
    items = [node("list_item", name, bounds=Rect(0, y * 20, 90, 20)) for y, name in names]
    assert is_told_apart([node("list", "", *items)], f"Axe is {side} Saw", f"Awl is {side} Saw")


@pytest.mark.parametrize("claim", ["The Cancelled count is 3", "The Cancelled filter shows 3"])
def test_a_status_has_none_of_the_figures_in_its_row(claim):
    assert is_told_apart([PRODUCTS], "The Axe row shows 3", claim)


@pytest.mark.parametrize(
    ("shown", "claimed"),
    [("/mnt/projects", "/mnt/Projects"), ("notes.tar.gz", "Notes.tar.gz"), ("noorh", "NoorH")],
)
def test_a_path_or_a_code_keeps_its_letter_case(shown, claimed):
    assert is_told_apart([field("Source", shown)], f"Source is {shown}", f"Source is {claimed}")


def test_a_file_in_other_letter_case_is_not_shown_to_be_listed():
    files = [table(("Name", "Size"), ("notes.txt", "5"), ("plan.txt", "7"))]
    assert is_told_apart(files, "The table contains notes.txt", "The table contains NOTES.txt")
    assert is_told_apart(files, "There is a row for notes.txt", "There is a row for NOTES.txt")


@pytest.mark.parametrize(
    "claim",
    [
        "The Export dialog has closed",
        "The Export dialog has stopped",
        "There are changes to revert",
    ],
)
def test_a_command_does_not_show_what_it_would_do(claim):
    buttons = [node("button", name) for name in ("Close", "Stop", "Revert Changes")]
    assert not answer(app(node("dialog", "Export", *buttons)), claim)


TASKS = table(("WBS", "Code", "Name"), ("1.1", "HX-1041", "Survey"), ("4", "HX-1042", "Roof"))


@pytest.mark.parametrize("claim", ["Task 4 has been removed", "Part HX-1041 is no longer listed"])
def test_a_row_is_not_gone_while_its_key_is_there(claim):
    assert is_told_apart([TASKS], "Task 9 has been removed", claim)


@pytest.mark.parametrize("claim", ["The WBS of Survey is {}", "The WBS column contains {}"])
def test_an_outline_number_is_no_decimal(claim):
    assert is_told_apart([TASKS], claim.format("1.1"), claim.format("1.10"))


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (node("text_area", "Shell", value="mail  FAILED", states="editable terminal"), None),
        (node("text_area", "Log", value="Traceback (most recent call last)"), None),
        (node("list", "Log", node("list_item", "Error: disk full")), None),
        (table(("Job", "Result"), ("mail", "Failed")), None),
        (table(("Job", "Result"), ("mail", "Done")), True),
        (node("text_area", "Log", value="12 files copied, 0 errors"), True),
        (node("text_area", "Notes", value="To fail is human", states="editable"), True),
    ],
)
def test_an_error_may_be_in_a_terminal_a_log_or_a_row(part, expected):
    assert answer(window(part, node("button", "Close")), "No error is shown") is expected


def test_nothing_is_absent_from_the_list_that_a_list_at_the_side_has():
    items = (node("list_item", name) for name in ("Tools", "Fasteners", "Paint"))
    side = node("list", "", *items, bounds=Rect(0, 0, 100, 300))
    screen = window(side, UNTITLED._replace(bounds=Rect(110, 0, 400, 300)))
    claims = ["Fasteners is not in the list", 'The list does not contain "Fasteners"']
    claims += ["The list has 3 items", "Glue is not in the list", "Fasteners is not in the table"]
    assert [answer(screen, claim) for claim in claims] == [None, None, None, True, True]


@pytest.mark.parametrize(
    "title", [table(("Job", "Error"), ("mail", "")), node("heading", "Errors")]
)
def test_a_title_does_not_show_that_there_are_errors(title):
    screen = window(title, node("button", "Close"))
    claims = "An error is shown", "There are errors"
    assert [answer(screen, claim) for claim in claims] == [None, None]
