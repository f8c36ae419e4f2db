import pytest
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


def test_a_label_that_is_tied_to_the_next_line_names_the_field_beside_it():
    first, second = (
        node("static_text", name, bounds=Rect(0, y, 50, 20))
        for name, y in (("Name", 0), ("Size", 30))
    )
    fields = (
        node("text_field", bounds=Rect(60, 0, 50, 20)),
        node("text_field", bounds=Rect(60, 30, 50, 20), labelled_by=(first.key,)),
    )
    window = present(node("window", "Pad", first, second, *fields))
    assert [field.name for field in window.children] == ["Name", "Size"]


@pytest.mark.parametrize(
    ("above", "name"), [("Fares:", "Fares"), ("Top 10", "Top 10"), ("Leeds, 18 May, 17:30", "")]
)
def test_a_line_of_data_above_a_list_is_not_its_label(above, name):
    text = node("static_text", above, bounds=Rect(0, 0, 150, 20))
    rows = node("list", "", node("list_item", "Tea"), bounds=Rect(0, 24, 150, 80))
    window = present(node("window", "Pad", text, rows))
    assert [n.name for n in window.walk() if n.key == rows.key] == [name]


def test_a_rows_text_is_not_taken_for_a_part_of_its_name():
    item = node("list_item", "", node("static_text", "Order 1050"), node("static_text", "5"))
    names = [part.name for part in present(node("window", "Pad", item)).walk()]
    assert names == ["Pad", "Order 1050", "5"]


@pytest.mark.parametrize(
    ("lower", "name"), [("Find it in your settings", "API key"), ("Account", "Account")]
)
def test_a_hint_does_not_part_a_secrets_label_from_its_field(lower, name):
    lines = enumerate(("API key", lower))
    texts = (node("static_text", text, bounds=Rect(0, y * 20, 150, 18)) for y, text in lines)
    field = node("text_field", "", bounds=Rect(0, 42, 200, 20))
    assert present(node("window", "Pad", *texts, field)).children[-1].name == name
