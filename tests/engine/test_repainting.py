"""A tree is reused only while nothing but its animations is drawn anew."""

import pytest
from PIL import Image
from support.elements import window
from support.trees import node

from deskhand.drivers.base import App
from deskhand.drivers.pictures import ImagePicture
from deskhand.engine.repainting import looks_the_same
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Tree

WINDOW, SPINNER = window(1, "Pad", (100, 50, 200, 100)), Rect(110, 60, 20, 20)


def drawn(*dots):
    image = Image.new("RGB", (200, 100), "white")
    for dot in dots:
        image.putpixel(dot, (0, 0, 0))
    return {WINDOW: ImagePicture(image)}


@pytest.mark.parametrize(
    ("dots", "is_same"),
    [([(10, 10), (29, 29)], True), ([(10, 10), (30, 29)], False), ([(150, 80)], False)],
)
def test_one_pixel_outside_an_animation_is_a_change(dots, is_same):
    before = Snapshot(App(10, "Pad"), Tree(node("application", "Pad")), drawn())
    assert looks_the_same(before, drawn(*dots), [SPINNER]) == is_same
    assert not looks_the_same(before, drawn(*dots))
