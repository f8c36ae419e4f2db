"""The parts that need no compositor."""

from collections import deque

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.wayland.wire import Event, encode
from deskhand.drivers.linux.wlroots import keymap
from deskhand.drivers.linux.wlroots.edge_detection import find_outline
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree
from deskhand.tree.geometry import Point, Rect


@given(st.integers(-(2**31), 2**31 - 1), st.text("aé世🙂 "), st.integers(0, 9))
def test_arguments_survive_the_wire(signed, text, last):
    message = encode(7, 1, signed, text, last)
    assert Event(1, message[8:], deque()).read("isu") == [signed, text, last]


@given(st.lists(st.integers(32, 126) | st.integers(0x4E00, 0x4E80), min_size=100, max_size=300))
def test_each_stroke_means_its_character_in_the_keymap_of_its_batch(numbers):
    symbols, meant = [keysym(chr(number)) for number in numbers], []
    for batch in keymap.batches(symbols):
        source = keymap.source(batch.lent).decode()
        for code, shifted in batch.strokes:
            levels = source.partition(f"key <K{code}> {{ [")[2].partition("]")[0].split(",")
            meant.append(int(levels[shifted], 16))
    assert meant == symbols


def picture(*boxes):
    image = Image.new("RGB", (420, 420), "white")
    for box in boxes:
        draw = ImageDraw.Draw(image)
        draw.rectangle((box.x - 1, box.y - 1, box.right, box.bottom), "white", "gray")
        for y in range(box.y + 26, box.bottom - 20, 26):
            draw.line((box.x, y, box.right, y), "lightgray")
    return image


@settings(max_examples=30)
@given(st.builds(Rect, *[st.integers(20, 150)] * 2, *[st.integers(40, 240)] * 2))
def test_a_menu_is_found_by_its_outline_and_not_by_its_separators(box):
    found = find_outline(picture(box), box.width, box.height, lambda _: True)
    assert max(abs(got - wanted) for got, wanted in zip(found, box, strict=True)) <= 2


def test_of_two_alike_only_a_new_one_is_the_popup():
    old, new = Rect(20, 20, 100, 60), Rect(200, 200, 100, 60)
    assert find_outline(picture(old, new), 100, 60, lambda _: True) is None
    assert find_outline(picture(old, new), 100, 60, lambda _: True, picture(old)) == new
    assert find_outline(picture(old), 100, 60, lambda _: True, picture(old)) is None


def node(number, rect=(0, 0, 100, 100), bar=(0, 0, 0, 0), inner=(0, 0, 100, 100), **fields):
    boxes = {"rect": rect, "deco_rect": bar, "window_rect": inner}
    plain = {"id": number, "name": "", "type": "con", "focused": False, "fullscreen_mode": 0}
    boxes = {name: Rect(*box)._asdict() for name, box in boxes.items()}
    return plain | boxes | {"nodes": [], "floating_nodes": []} | fields


def view(number, *boxes, **fields):
    return node(number, *boxes, **{"pid": number, "visible": True} | fields)


def layout(*workspaces):
    return SwayTree.of(node(0, nodes=[node(0, nodes=[space]) for space in workspaces]))


def test_a_full_screen_window_covers_what_floats_over_from_the_next_output():
    full = node(10, nodes=[view(1, fullscreen_mode=1), view(2, visible=False)])
    found = layout(full, node(11, nodes=[view(3)], floating_nodes=[view(4), view(5)]))
    assert [each.id for each in found.views] == [1, 5, 4, 3, 2]
    assert found.at(Point(5, 5)).id == 1


def test_a_tab_has_no_border_at_its_top():
    tab = view(1, (0, 25, 100, 75), (0, 0, 50, 25), (5, 5, 90, 70))
    assert layout(node(10, nodes=[tab])).views[0].bounds == (5, 25, 90, 70)
