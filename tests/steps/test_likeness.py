"""The comparison of a picture with its baseline."""

import itertools

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from deskhand.steps.likeness import are_alike, differ_by_a_caret_at_most, ink


def written(text, colour="#222", size=11):
    image = Image.new("RGB", (80, 24), "white")
    ImageDraw.Draw(image).text((4, 4), text, colour, ImageFont.load_default(size))
    return image


def test_no_small_character_passes_for_another():
    for one, other in itertools.combinations("0123456789.,:;-Oi ", 2):
        assert not are_alike(written(f"1{one}"), written(f"1{other}")), (one, other)


def test_another_colour_or_a_faint_text_is_a_difference():
    assert not are_alike(written("Total"), written("Total", "#a22"))
    assert not are_alike(written("Total"), written("Total", "#888"))
    assert not are_alike(written("Total", "#ddd"), written(""))


@given(st.text("abc123", max_size=8), st.floats(0.8, 1.25))
def test_the_smoothing_of_edges_is_no_difference(text, gamma):
    plain = written(text, "black")
    assert are_alike(plain, plain.point(lambda level: round(255 * (level / 255) ** gamma)))


def test_a_caret_is_a_difference_that_adds_ink():
    plain, with_caret = written("Ada"), written("Ada")
    ImageDraw.Draw(with_caret).line((26, 3, 26, 19), "black")
    assert (are_alike(plain, with_caret), ink(plain) < ink(with_caret)) == (False, True)
    assert differ_by_a_caret_at_most(plain, with_caret)
    assert not differ_by_a_caret_at_most(plain, written("Adam"))
