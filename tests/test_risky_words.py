import pytest

from deskhand.risky_words import is_hard_to_undo, needs_approval


@pytest.mark.parametrize(
    ("name", "dialog", "asks"),
    [
        ("Place order", "", True),
        ("Move to Trash", "", True),
        ("Yes", "Delete 3 files?", True),
        ("Cancel", "Delete 3 files?", False),
        ("Sender", "", False),
        ("OK", "Saved", False),
        ("Format Cells", "", False),
    ],
)
def test_which_controls_need_approval(name, dialog, asks):
    assert needs_approval(name, dialog) == asks


@pytest.mark.parametrize("name", ["Donate", "Allow", "Löschen", "删除", "Check out", "Authorise"])
def test_whatever_needs_approval_is_hard_to_undo(name):
    assert (needs_approval(name), is_hard_to_undo(name)) == (True, True)


@pytest.mark.parametrize(
    ("words", "risky"),
    [
        *((words, True) for words in ("Don't Save", "Reset", "deleting", "the removal", "Payment")),
        *((words, False) for words in ("Bold", "Postcode", "Sharpen", "Okra", "Border")),
    ],
)
def test_what_else_is_hard_to_undo(words, risky):
    assert is_hard_to_undo(words) == risky
