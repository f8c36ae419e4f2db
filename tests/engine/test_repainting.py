"""A tree is reused only while nothing but its animations is drawn anew."""

import pytest
from PIL import Image
from support.elements import window
from support.trees import node

from deskhand.drivers.base import App
from deskhand.drivers.pictures import ImagePicture, PartPicture
from deskhand.engine.repainting import Repainted, looks_the_same, repainted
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
    expected = Repainted.ANIMATIONS if is_same else Repainted.MORE
    assert repainted(before, drawn(*dots), [SPINNER]) is expected
    assert repainted(before, drawn(*dots), []) is Repainted.MORE
    assert repainted(before, drawn(), [SPINNER]) is Repainted.NOTHING


@pytest.mark.parametrize(("dot", "is_same"), [((30, 29), True), ((29, 29), False)])
def test_an_element_looks_the_same_until_a_pixel_of_its_own_changes(dot, is_same):
    before = Snapshot(App(10, "Pad"), Tree(node("application", "Pad")), drawn())
    button = node("button", "Save")._replace(bounds=SPINNER)
    assert looks_the_same(before, button, WINDOW, drawn(dot)[WINDOW]) == is_same


def test_nothing_looks_the_same_in_a_picture_with_hidden_parts():
    before = Snapshot(App(10, "Pad"), Tree(node("application", "Pad")), drawn())
    button = node("button", "Save")._replace(bounds=SPINNER)
    assert not looks_the_same(before, button, WINDOW, PartPicture(drawn()[WINDOW].rgb))
