import pytest
from support.trees import node

from deskhand.tree.floats import pages_with_a_float
from deskhand.tree.geometry import Rect

PAGE = Rect(0, 0, 800, 600)
QUESTION = (node("static_text", "Remove Bob?"), node("button", "Yes"))


@pytest.mark.parametrize(
    ("box", "parts", "floats"),
    [
        (Rect(300, 200, 200, 100), QUESTION, True),
        (PAGE, QUESTION, True),
        (Rect(8, 60, 200, 100), QUESTION, False),
        (Rect(0, 540, 800, 60), QUESTION, False),
        (Rect(300, 200, 200, 100), QUESTION[:1], False),
        (Rect(300, 200, 200, 100), QUESTION[1:], False),
    ],
    ids=["apart", "clear sheet", "card in the flow", "bar", "no button", "no text"],
)
def test_a_box_floats_if_it_has_a_text_and_a_button_and_lines_up_with_nothing(box, parts, floats):
    heading = node("heading", "Team", bounds=Rect(8, 8, 784, 40))
    page = node("web_area", "Team", heading, node("group", "", *parts, bounds=box), bounds=PAGE)
    assert bool(pages_with_a_float(node("window", "Team", page))) is floats
