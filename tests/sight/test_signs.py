import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.sight.signs import signs_in

AMBER, RED = "#f5a623", "#d01818"


def picture(shape, colour, size=24, x=30, y=30, ground="white"):
    image = Image.new("RGB", (160, 160), ground)
    pen, middle = ImageDraw.Draw(image), x + size // 2
    if shape == "triangle":
        pen.polygon([(middle, y), (x, y + size), (x + size, y + size)], colour)
    else:
        draw = pen.rectangle if shape == "square" else pen.ellipse
        draw((x, y, x + size, y + size), colour)
    if shape != "lamp":
        pen.line((middle, y + size * 0.4, middle, y + size * 0.8), "white", 2)
    return image


@given(
    st.sampled_from([("triangle", AMBER), ("triangle", RED), ("disc", RED), ("square", RED)]),
    st.integers(12, 64),
    st.integers(0, 90),
    st.integers(0, 90),
    st.sampled_from(["white", "#222"]),
)
def test_a_sign_is_found_at_any_size_and_place(kind, size, x, y, ground):
    (sign,) = signs_in(picture(*kind, size, x, y, ground))
    assert (sign.box.origin, sign.is_red) == ((x, y), kind[1] == RED)


@pytest.mark.parametrize(
    ("shape", "colour"), [("triangle", "green"), ("disc", AMBER), ("lamp", RED)]
)
def test_other_shapes_and_colours_are_no_signs(shape, colour):
    assert signs_in(picture(shape, colour)) == []
