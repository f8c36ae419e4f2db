"""The margins around a Wayland window, from its sizes and its pixels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from deskhand.drivers.linux.atspi.toolkits import GTK3, GTK4, QT
from deskhand.drivers.linux.wayland.margins import Spare, top_margin
from deskhand.tree.geometry import Rect


def surface(side, top, bottom, colour=240, behind=90):
    image = Image.new("L", (200 + 2 * side, 120 + top + bottom), behind)
    ImageDraw.Draw(image).rectangle((side, top + 3, side + 199, top + 122), fill=behind // 2)
    image = image.filter(ImageFilter.GaussianBlur(5))
    image.paste(colour, (side, top, side + 200, top + 120))
    return image


@given(st.integers(14, 70), st.integers(0, 8), st.sampled_from([20, 240]))
def test_a_shadow_of_any_size_is_measured(side, fall, colour):
    spare = Spare(2 * side, 2 * side)
    assert spare.suits(GTK4)
    assert top_margin(surface(side, side - fall, side + fall, colour), spare, 1, []) == side - fall


def test_one_edge_is_enough_and_none_is_not():
    image, spare = surface(25, 20, 30), Spare(50, 50)
    assert top_margin(image, spare, 1, [Rect(0, 0, 250, 80)]) == 20
    assert top_margin(image, spare, 1, [Rect(0, 0, 250, 170)]) is None
    assert top_margin(Image.new("L", image.size), spare, 1, []) is None


@pytest.mark.parametrize(("side", "top"), [(3, 30), (11, 49)])
def test_qts_title_bar_is_what_its_border_leaves(side, top):
    spare = Spare(2 * side, top + side)
    assert (spare.suits(QT), spare.top(QT)) == (True, top)
    assert not spare.suits(GTK4)
    assert not spare.suits(GTK3)
