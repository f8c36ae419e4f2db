"""The released locks open whole."""

import json

import pytest

from deskhand.specs.lock_entries import (
    EvidenceEntry,
    Locator,
    RecordedFact,
    ScreenEntry,
    TargetEntry,
)
from deskhand.specs.lock_files import lock_path, read_lock, update_lock

CUSTOMER = TargetEntry(Locator("text_field", "Customer"), "f281")
PASSWORD = TargetEntry(Locator("text_field", "Password"), "53ab")
SIZE = TargetEntry(Locator("combo_box", "Size"))
GIFT_WRAP = Locator("check_box", "Gift wrap")
HELP, CRATE = Locator("button", "Help"), Locator("button", "Crate")
CRATE_ENTRY = TargetEntry(CRATE, "1ab2 782b 813d ace7 ea2c")
SHELF_ENTRY = TargetEntry(Locator("button", "Shelf"), "31db 782b 813d ace7 ea2c")
SAVE_ENTRY = TargetEntry(Locator("button", "Save"), "1ab2 31db 782b 813d ea2c")
RETURNS = Locator("static_text", "Returns are free", container="group Terms")


def entries(spec):
    """Each entry after the three parts of its key, with any claims in the key decoded."""
    found = []
    for key, entry in read_lock(spec).items():
        number, kind, slot = json.loads(key)
        is_claims = slot.startswith("claims:")
        words = json.loads(slot.removeprefix("claims:")) if is_claims else slot
        found.append((number, kind, words, entry))
    return found


def contains(locator, text):
    return EvidenceEntry((RecordedFact(locator, "contains", text),))


def test_every_entry_of_the_spec_is_read(project):
    saved = "saved ${env.customer.name} Lovelace"
    claims = [
        "Gift wrap is checked",
        "The Help button is left of the Crate button",
        "There is no Delete button",
        "The table has 2 rows",
        'The text "Returns are free" is shown',
    ]
    evidence = (
        RecordedFact(GIFT_WRAP, "checked", "on"),
        RecordedFact(HELP, "position", "left of", other=CRATE),
        RecordedFact(Locator("application"), "absent", "Delete", role="button"),
        RecordedFact(Locator("table"), "count", "2", role="table_row"),
        RecordedFact(RETURNS, "present"),
        RecordedFact(RETURNS, "named", "Returns are free"),
    )
    second_add = TargetEntry(Locator("button", "Add", ordinal=1, of=2, place=1))
    recount = TargetEntry(Locator("button", "Recount"), "1ab2 31db 782b 813d ace7", marginal=True)
    south = TargetEntry(Locator("table_cell", "South", row="Washer"), "24a4 618f d8ea e3d1 f202")
    express = TargetEntry(Locator("check_box", "Express"), "5285")
    screen = ScreenEntry("0fbcd23d641b073121f07d4ddd5e487fe1393703f95141f427cc37346b7612cb")
    assert entries(project / "order.yaml") == [
        (1, "select", "target:the Size drop-down", SIZE),
        (2, "check", "target:Gift wrap", TargetEntry(GIFT_WRAP, "929d")),
        (3, "uncheck", "target:the Express box", express),
        (4, "click", "target:the second Add button", second_add),
        (5, "click", "target:the Recuont button", recount),
        (6, "click", "target:the South cell", south),
        (7, "scroll", "target:the Towns list", TargetEntry(Locator("list", "Towns"))),
        (8, "hover", "target:the Help button", TargetEntry(HELP, "1ab2 31db 782b ace7 ea2c")),
        (9, "dblclick", "target:the Crate button", CRATE_ENTRY),
        (10, "rightclick", "target:the Shelf button", SHELF_ENTRY),
        (11, "drag", "target:the Crate button", CRATE_ENTRY),
        (11, "drag", "target:the Shelf button", SHELF_ENTRY),
        (16, "click", "target:the Save button", SAVE_ENTRY),
        (17, "wait", [f'The text "{saved}" is shown'], contains(Locator("window"), saved)),
        (18, "expect", claims, EvidenceEntry(evidence)),
        (19, "expect", [["The terms sound generous"], "the Terms group"], screen),
        (19, "expect", "target:the Terms group", TargetEntry(Locator("group", "Terms"))),
    ]


def test_every_entry_of_the_flow_is_read(project):
    name = "${env.customer.name}"
    assert entries(project / "flows/customer.yaml") == [
        (0, "fill", "target:the Customer field", CUSTOMER),
        (1, "click", "target:the Customer field", CUSTOMER),
        (4, "fill", "target:the Password field", PASSWORD),
        (5, "expect", [f'The Customer field contains "{name}"'], contains(CUSTOMER.element, name)),
    ]


def test_every_entry_that_the_save_tool_wrote_is_read(project):
    assert entries(project / "saved.yaml") == [
        (0, "fill", "target:the Customer field", CUSTOMER),
        (1, "fill", "target:the Password field", PASSWORD),
        (2, "select", "target:Size", SIZE),
        (3, "click", "target:the Save button", SAVE_ENTRY),
        (4, "expect", ['The text "saved 007" is shown'], contains(Locator("window"), "saved 007")),
    ]


@pytest.mark.parametrize("name", ["order.yaml", "flows/customer.yaml", "saved.yaml"])
def test_a_lock_that_is_read_and_written_again_is_the_same_bytes(project, name):
    update_lock(project / "copy.yaml", read_lock(project / name))
    assert (project / "copy.lock.json").read_bytes() == lock_path(project / name).read_bytes()
