from support.trees import node

from deskhand.tree.geometry import Rect
from deskhand.tree.prune import present


def test_a_borrowed_name_gives_way_to_the_label_beside_a_field():
    label = node("static_text", "Width:", bounds=Rect(0, 0, 50, 20))
    field = node("spin_button", "Window", bounds=Rect(60, 0, 50, 20), states="borrowed_name")
    window = present(node("window", "Pad", node("group", "Window", label, field)))
    assert [n.name for n in window.walk() if n.key == field.key] == ["Width"]


def test_a_list_item_is_not_named_after_its_bullet():
    item = node("list_item", "", node("static_text", "•"), node("static_text", "Tea"))
    assert present(node("window", "Pad", item)).children[0].name == "Tea"
