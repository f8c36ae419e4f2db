"""A row is clicked on its words, and a double click that only selects it is no effect."""

import pytest
from PIL import Image
from support.memory import widget

from deskhand.engine.actions.row_points import on_words
from deskhand.tree.geometry import Point, Rect

CELL = Rect(10, 10, 300, 24)


@pytest.mark.parametrize(
    ("ink", "x"),
    [((16, 80), 76), ((16, 200), 160), ((240, 300), 160), ((16, 30), 160), (None, 160)],
    ids=["short words", "long words", "words at the right", "a check box", "nothing"],
)
def test_the_point_moves_only_to_words_that_end_before_it(ink, x):
    image = Image.new("RGB", (320, 50), "white")
    if ink:
        image.paste("black", (ink[0], 15, ink[1], 19))
    assert on_words(image, CELL, CELL.centre) == Point(x, CELL.centre.y)


def test_a_double_click_that_only_selects_is_unconfirmed(desk):
    row = widget("list_item", "Archive", states="selectable")
    files = desk.driver.start("files", widget("list", "Files", row))
    assert desk.indexed(files).click("list item Archive", click_count=2).effect == "unconfirmed"
    assert "selected" in row.states
