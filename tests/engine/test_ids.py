"""An id means the element that the caller was shown, for as long as that lives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.memory import widget

from deskhand.drivers.base import App
from deskhand.engine import ids
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role


def test_an_unchanged_app_keeps_its_ids_however_much_is_seen_in_others(desk, pad, monkeypatch):
    monkeypatch.setattr(ids, "MOST_OUT_OF_SIGHT", 200)
    app, session, log = desk.indexed(pad), desk.session(), desk.driver.start("log")
    order = app.last.id("button Order")
    for _ in range(4):
        log.tops[0].children = [widget("button", "Line") for _ in range(150)]
        desk.run(session.snapshot(log.identity))
    app.do("click", element_index=order)
    assert (pad.presses, app.last.id("button Order")) == (["Order"], order)


@pytest.mark.parametrize("announces", [True, False])
def test_the_id_of_a_row_whose_widget_now_shows_another_record_is_refused(desk, announces):
    rows = (
        widget("table_row", "", widget("table_cell", name), widget("button", "Remove"))
        for name in ("Ada", "Bob")
    )
    table = desk.driver.start("people", widget("table", "People", *rows))
    app = desk.indexed(table)
    adas, table.announces = app.last.id("button Remove"), announces
    table.resort(table["People"], [1, 0])
    assert "is no longer shown" in app.fails("click", element_index=adas)
    assert table.presses == []


@given(st.lists(st.tuples(st.integers(1, 3), st.sets(st.integers(0, 9)), st.booleans())))
def test_what_is_in_view_keeps_its_id_and_the_rest_is_bounded(reads):
    limit, ids.MOST_OUT_OF_SIGHT = ids.MOST_OUT_OF_SIGHT, 4
    try:
        book, in_view, meanings = ids.Ids(), {}, {}
        for pid, keys, is_in_view in reads:
            root = Node(
                "", Role.APPLICATION, children=tuple(Node(str(k), Role.BUTTON) for k in keys)
            )
            nodes = book.assign(App(pid, "app"), root, in_view=is_in_view).children
            earlier = {node.key: node.id for node in in_view.get(pid, ())}
            for node in nodes:
                assert earlier.get(node.key, node.id) == node.id
                assert meanings.setdefault(node.id, (pid, node.key)) == (pid, node.key)
            in_view |= {pid: nodes} if is_in_view else {}
            for owner, shown in in_view.items():
                assert all(book.last_seen(App(owner, "app"), n.id).key == n.key for n in shown)
            assert len(book._sightings) <= sum(map(len, in_view.values())) + 4
    finally:
        ids.MOST_OUT_OF_SIGHT = limit


def people(desk, *rows):
    def row(texts):
        cells = (widget("table_cell", text) for text in texts)
        return widget(
            "table_row", "", widget("check_box", "Select"), *cells, widget("button", "End")
        )

    return desk.driver.start("people", widget("table", "People", *map(row, rows)))


@pytest.mark.parametrize(
    "rows",
    [
        [("Ada", "Oslo"), ("Ada", "Rome")],
        [("Invoice", "1001"), ("Invoice", "1002")],
        [("INV-1", "5"), ("INV-2", "5")],
        [("Ada", ""), ("Bob", "Ada")],
        [("first-secret",), ("other-secret",)],
    ],
)
def test_any_cell_tells_one_record_from_another(desk, rows):
    for secret in ("first-secret", "other-secret"):
        desk.engine.secrets.add(secret)
    app = desk.indexed(table := people(desk, *rows))
    table.resort(table["People"], [1, 0])
    assert "is no longer shown" in app.fails("click", "button End")
    assert table.presses == []


def test_a_record_whose_figures_move_keeps_its_ids(desk):
    app = desk.indexed(table := people(desk, ("backup", "3.5%"), ("indexer", "12%")))
    table["3.5%"].name = "41%"
    app.click("button End")
    assert table.presses == ["End"]


def test_filling_one_field_of_a_row_leaves_the_ids_of_the_others(desk):
    def line():
        return widget("group", "", widget("text_field", "Item"), widget("text_field", "Count"))

    form = desk.driver.start("order", line(), line())
    app = desk.indexed(form)
    count = app.last.id("text field Count")
    app.set("text field Item", "Bolt")
    app.set("text field Item", "Nut")
    app.do("set_value", element_index=count, value="3")
    assert form["Count"].value == "3"


def test_a_button_that_its_own_press_relabels_is_confirmed_and_gets_a_new_id(desk, pad):
    inert = pad["Inert"]
    inert.on_press = lambda: setattr(inert, "name", "Erase")
    app = desk.indexed(pad)
    old = app.last.id("button Inert")
    assert app.click("button Inert").effect == "confirmed"
    assert 'now holds button "Erase"' in app.fails("click", element_index=old)


def test_a_record_may_be_named_by_a_button(desk):
    def row(name):
        parts = widget("button", name), widget("table_cell", "Member"), widget("button", "End")
        return widget("table_row", "", *parts)

    table = desk.driver.start("people", widget("table", "People", row("Ada"), row("Bob")))
    app = desk.indexed(table)
    table.resort(table["People"], [1, 0])
    assert "is no longer shown" in app.fails("click", "button End")


def test_the_last_of_two_like_records_does_not_inherit_the_others_ids(desk):
    app = desk.indexed(table := people(desk, ("Invoice", "1001"), ("Invoice", "1002")))
    table.resort(table["People"], [1, 0])
    table["People"].children.pop()
    assert "is no longer shown" in app.fails("click", "button End")


@given(st.lists(st.tuples(*[st.sampled_from(["", "Ada", "y"])] * 3), max_size=12))
def test_ids_are_forgotten_cleanly_however_a_row_changes(rows):
    limit, ids.MOST_OUT_OF_SIGHT = ids.MOST_OUT_OF_SIGHT, 3
    try:
        book, roles = ids.Ids(), (Role.TABLE_CELL, Role.TABLE_CELL, Role.BUTTON)
        for names in rows:
            parts = tuple(map(Node, "abc", roles, names))
            row = Node("row", Role.TABLE_ROW, children=parts)
            book.assign(App(1, "app"), Node("", Role.APPLICATION, children=(row,)))
        assert set(book._numbers.values()) <= book._sightings.keys()
    finally:
        ids.MOST_OUT_OF_SIGHT = limit


def test_a_button_that_was_last_read_with_no_name_still_has_a_successor(desk):
    pad = desk.driver.start("pad", erase := widget("button", "Erase"))
    app = desk.indexed(pad)
    old = app.last.id("button Erase")
    erase.name = ""
    app.state()
    pad.tops[0].children = [widget("button", "Erase")]
    assert 'successor is button "Erase"' in app.fails("click", element_index=old)
