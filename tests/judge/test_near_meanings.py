"""Claims that share their words with the screen and mean something else."""

import pytest
from support.trees import answer, app, node, pick, table, window

from deskhand.tree.geometry import Rect


def box(name, states=""):
    return node("check_box", name, states=f"checkable {states}")


def files(*names):
    return node("list", "Files", *(node("list_item", name) for name in names))


TEAM = window(
    table(
        ("Name", "Role", "Seats"),
        ("Ada", "Admin", "0"),
        ("Bob", "Editor", "7"),
        ("Cy", "Editor", "15"),
    )
)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The table has 0 rows", False),
        ("The table does not have 7 rows", True),
        ("The table has no more than 3 rows", True),
        ("The table has between 4 and 9 rows", False),
        ("The table has 2 or more rows", True),
        ("The table has 3 admins", False),
        ("There are 2 editors", True),
        ("The table has 3 hammers", None),
        ("7 rows were deleted", None),
        ("There is a row with Bob and Editor", True),
        ("There is a row with Ada and Editor", None),
        ("Ada or Zed is in the table", True),
        ("The Seats of Cy is 10 or more", True),
        ("The Seats of Cy is not 10 or more", False),
        ("The Seats of Cy is 15 million", False),
        ("Only Ada is listed", False),
        ("Only editor users are shown", False),
        ("Two users are in the Editor role", True),
        ("The Role column shows only Editor", False),
    ],
)
def test_a_count_is_of_the_things_that_are_named(claim, expected):
    assert answer(TEAM, claim) is expected


def test_only_means_that_there_are_no_others():
    one, two = window(files("a.txt")), window(files("a.txt", "b.txt"))
    for claim in ("Only a.txt is listed", "The list contains only a.txt"):
        assert (answer(one, claim), answer(two, claim)) == (True, False)
    assert answer(two, "The list contains only a.txt and b.txt") is True
    for italic, expected in (("", True), ("checked", False)):
        styles = window(box("Bold", "checked"), box("Italic", italic))
        assert answer(styles, "Only Bold is checked") is expected
    assert answer(window(box("Only favourites", "checked")), "Only favourites is checked") is True


@pytest.mark.parametrize(
    ("there", "claim"),
    [
        (box("Disable animations", "checked"), "Animations are enabled"),
        (box("Mute sound", "checked"), "Sound is on"),
        (box("Show hidden files", "checked"), "Files are hidden"),
        (node("text_field", "Confirm password", value="x"), 'The Password field is "x"'),
        (node("combo_box", "Size", value="Large"), "The Size drop-down does not contain Small"),
        (node("progress_bar", "Storage", value="82"), "Storage is 82 GB"),
        (files("Wildflower honey"), "Honey is not in the list"),
        (
            node(
                "group",
                "Plan",
                *(
                    node("radio_button", n, states=s)
                    for n, s in (("Free", "checkable checked"), ("Pro", "checkable"))
                ),
            ),
            "Plan shows Pro",
        ),
    ],
)
def test_an_element_with_a_like_name_does_not_answer_for_another(there, claim):
    assert answer(window(there), claim) is not True


@pytest.mark.parametrize(
    ("shown", "claim", "expected"),
    [
        ("12k", "is below 100", False),
        ("1.5M", "is 1,500,000", True),
        ("5 m", "is 5 ms", False),
        ("5 kg", "is 5000 g", True),
        ("(1,200)", "is 1200", False),
        ("3:00 PM", "is not 3 PM", False),
        ("2026-03-15", "is before 2027", True),
        ("12/31/99", "is 1999-12-31", True),
        ("$12.00", "is $12.00 including tax", None),
        ("(555) 123-4567", "is 555-123-4567", None),
    ],
)
def test_a_figure_is_compared_with_its_unit(shown, claim, expected):
    assert answer(window(node("text_field", "Total", value=shown)), f"Total {claim}") is expected


@pytest.mark.parametrize(
    ("message", "claim", "expected"),
    [
        ("File saved. No problems found.", "The file was saved", True),
        ("Saved error.log.", "error.log was saved", True),
        ("Changes need to be saved.", "The changes were saved", None),
        ("Changes saved unsuccessfully", "The changes were saved", False),
        ("Imported 10 of 12 rows.", "12 rows were imported", None),
        ("Renamed old to new.", "New was renamed to old", None),
        ("Payment of $50 received.", "A payment of €50 was received", None),
        ("Ada invited Bob.", "Ada was invited", None),
        ("Are your changes saved?", 'The status bar shows "saved"', None),
        ("0 files saved", 'The status bar shows "saved"', None),
        ("Changes saved - failed", 'The status bar shows "saved"', None),
        ("Deleted 3 files", "There are 3 files", None),
        ("12 000 results", "There are 0 results", False),
        ("Payment declined", "No error is shown", None),
        ("Completed without any errors", "An error is shown", False),
    ],
)
def test_a_message_is_read_as_a_sentence(message, claim, expected):
    assert answer(window(node("status", "", node("static_text", message))), claim) is expected


def test_a_figure_may_come_before_its_caption():
    words = ("12", "Followers", "7", "Following")
    texts = (node("static_text", w, bounds=Rect(100 * n, 0, 90, 20)) for n, w in enumerate(words))
    assert answer(window(*texts), "Followers is 12") is True


def test_the_main_window_is_not_its_dialog():
    save = node("button", "Save")
    judged = app(node("window", "Pad", save), node("dialog", "Save As", node("button", "Save")))
    assert pick(judged, "the Save button in the main window").node == save


def test_a_name_in_a_menu_or_a_link_is_not_corrected_into_another():
    judged = window(node("link", "Ireland"), node("menu", "", node("menu_item", "Austria")))
    assert [pick(judged, words).node for words in ("Iceland", "Australia")] == [None, None]
    assert pick(judged, "Irelnad").node.name == "Ireland"


def test_a_name_that_opens_with_the_whole_target_beats_one_that_mentions_it():
    tool = node("button", "Rectangle Tool Create rectangles and squares (R)")
    option = node("button", "When scaling rectangles, scale the radii of rounded corners")
    assert pick(window(option, tool), "the Rectangle tool").node.name == tool.name
