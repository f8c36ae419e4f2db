"""The xa11y driver's reading of macOS and Windows, from elements modelled on xa11y's source."""

import pytest
from support.elements import ax, named, read, uia, window
from support.trees import answer

from deskhand.drivers.xa11y import messages, worker
from deskhand.judge.base import JudgeInput
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import Role

FRAME = (0, 0, 400, 300)


def line(number):
    return (0, 30 * number, 200, 20)


def on_a_mac(*children):
    return read([ax("AXWindow", "window", "Pad", FRAME, *children)], window(1, "Pad", FRAME))


def on_windows(*children, others=()):
    top = uia(50032, "window", "Pad", FRAME, *children)
    return read([top], *others, window(1, "Pad", FRAME))


def test_a_macs_switches_tabs_and_triangles_tell_their_state():
    tree = on_a_mac(
        ax("AXCheckBox", "switch", "Wi-Fi", line(0), value="1"),
        ax("AXRadioButton", "tab", "General", line(1), value="1"),
        ax("AXRadioButton", "tab", "Fonts", line(2), value="0"),
        ax("AXDisclosureTriangle", "tree_item", "More", line(3), value="1", actions=["press"]),
        ax("AXButton", "button", "", line(4), description="Tip", raw={"AXDescription": "Back"}),
        ax("AXComboBox", "combo_box", "City", line(5), value="Oslo", actions=["press"]),
    )
    assert State.CHECKED in named(tree, "Wi-Fi").states
    assert tree.having(State.SELECTED) == [named(tree, "General")]
    assert (tree.having(State.EXPANDED), named(tree, "More").can) == (
        [named(tree, "More")],
        {Verb.PRESS},
    )
    assert named(tree, "Back").description == "Tip"
    assert (named(tree, "City").value, named(tree, "City").can) == ("Oslo", {Verb.SET_TEXT})


def test_a_macs_row_is_listed_once_by_its_text_and_keeps_a_real_field():
    def field(text, **more):
        return ax("AXTextField", "text_field", None, line(0), value=text, editable=True, **more)

    def row(*parts):
        cell = ax("AXCell", "table_cell", None, line(0), *parts)
        return ax("AXRow", "table_row", None, line(0), cell, raw={"AXSelected": False})

    first = row(field("notes.txt"))
    rows = (
        first,
        row(ax("AXStaticText", "static_text", "Name", line(0)), field("Ada")),
        row(field("**", raw={"ax_subrole": "AXSecureTextField"})),
    )
    column = ax("AXColumn", "group", None, FRAME, *first.children())
    tree = on_a_mac(ax("AXTable", "table", "Files", FRAME, *rows, column))
    assert Verb.SELECT in tree.parent(named(tree, "notes.txt")).can
    assert [node.value for node in tree.nodes if node.role is Role.TEXT_FIELD] == ["Ada", "**"]


def test_a_sheet_is_modal_and_whole_though_larger_than_its_window():
    save = ax("AXButton", "button", "Save", (300, 400, 60, 20))
    buttons = ax("AXGroup", "group", None, (0, 400, 400, 20), save)
    tree = on_a_mac(ax("AXSheet", "dialog", "Export", (0, 20, 400, 420), buttons))
    assert tree.within(named(tree, "Save"), State.MODAL)


def test_the_active_window_comes_before_a_palette_above_it():
    tops = [
        ax("AXWindow", "window", "Fonts", line(0)),
        ax("AXWindow", "window", "Pad", FRAME, active=True),
    ]
    tree = read(tops, window(2, "Fonts", line(0)), window(1, "Pad", FRAME))
    assert [top.name for top in tree.root.children] == ["Pad", "Fonts"]


def test_dialogs_that_windows_lists_inside_their_owners_are_windows():
    inner, outer = (60, 60, 100, 80), (50, 50, 300, 200)
    yes = uia(50000, "button", "Yes", (70, 70, 40, 20))
    sure = uia(50032, "dialog", "Sure?", inner, yes, modal=True)
    dialogs = [window(3, "Sure?", inner, modal=True), window(2, "Save", outer, modal=True)]
    child = uia(50032, "window", "Document 1", line(0))
    tree = on_windows(uia(50032, "dialog", "Save", outer, sure, modal=True), others=dialogs)
    assert [(top.window, State.BLOCKED in top.states) for top in tree.root.children] == [
        (3, False),
        (2, True),
        (1, True),
    ]
    assert tree.parent(named(tree, "Yes")).window == 3
    tree = on_windows(child)
    assert tree.parent(named(tree, "Document 1")).window == 1


def test_a_menu_that_windows_lists_inside_its_owner_is_a_popup():
    box = (380, 280, 100, 60)
    menu = uia(50009, "menu", "Context", box, uia(50011, "menu_item", "Cut", (380, 310, 100, 20)))
    tree = on_windows(menu, others=[window(2, "", box, popup=True)])
    assert tree.within(named(tree, "Cut"), State.POPUP)


def test_notepads_document_is_text_and_a_page_is_not():
    tree = on_windows(
        uia(50037, "group", None, line(0), uia(50000, "button", "Close", line(0))),
        uia(50030, "web_area", "Text", line(1), value="hi", raw={"class_name": "RichEditD2DPT"}),
        uia(50030, "web_area", "Shop", line(2), value="https://example.org"),
        uia(50035, "table_cell", "Size", line(3)),
    )
    text, page, header = tree.root.children[0].children
    assert (text.role, text.value, text.can) == (Role.TEXT_AREA, "hi", {Verb.SET_TEXT})
    assert (page.role, State.HEADER in header.states) == (Role.WEB_AREA, True)


@pytest.mark.parametrize(
    "claim", ["Notes is empty", 'Notes is exactly ""', 'Notes does not contain "tax"']
)
@pytest.mark.parametrize(("actions", "expected"), [([], None), (["set_value"], True)])
def test_an_editor_that_may_not_tell_its_text_is_not_called_empty(claim, actions, expected):
    tree = on_windows(uia(50004, "text_area", "Notes", line(1), editable=True, actions=actions))
    assert answer(JudgeInput(tree), claim) is expected


def test_a_row_shows_when_its_branch_has_scrolled_away():
    leaf = uia(50024, "tree_item", "Leaf", line(0))
    branch = uia(50024, "tree_item", "Branch", None, leaf, visible=False, expanded=True)
    tree = on_windows(uia(50023, "list", "Folders", FRAME, branch))
    assert tree.parent(named(tree, "Leaf")).name == "Branch"


def test_calls_that_xa11y_gets_wrong_are_not_made():
    field, row = uia(50004, "text_field", "", line(0)), ax("AXRow", "table_row", "", line(1))
    with pytest.raises(worker.xa11y.ActionNotSupportedError):
        worker.write(field, messages.PutCaret(2))
    worker.write(row, messages.Plain.REVEAL)
    assert (field.calls, row.calls) == ([], ["scroll_to_visible"])


def test_a_macs_boolean_value_is_asked_for_and_never_guessed():
    told = {line(0): (True, True), line(1): (False, True), line(3): ("log", False)}
    top = ax(
        *("AXWindow", "window", "Pad", FRAME),
        *(
            ax("AXCheckBox", "switch", name, line(n))
            for n, name in enumerate(("On", "Off", "Mute"))
        ),
        ax("AXTextArea", "text_area", "Log", line(3), value="log", editable=True),
    )
    tree = read([top], window(1, "Pad", FRAME), value_at=lambda role, box: told.get(box))
    assert [node.name for node in tree.having(State.CHECKED)] == ["On"]
    assert [node.name for node in tree.having(State.CHECKABLE)] == ["On", "Off"]
    assert not named(tree, "Log").can
