"""The released locks open whole."""

import json

import pytest

from deskhand.specs.lock_entries import Locator, QueriesEntry, ScreenEntry, TargetEntry
from deskhand.specs.lock_files import lock_path, read_lock, update_lock

CUSTOMER = TargetEntry(Locator("text_field", "Customer"), "f281")
PASSWORD = TargetEntry(Locator("text_field", "Password"), "53ab")
SIZE = TargetEntry(Locator("combo_box", "Size"))
GIFT_WRAP = Locator("check_box", "Gift wrap")
HELP, CRATE = Locator("button", "Help"), Locator("button", "Crate")
CRATE_ENTRY = TargetEntry(CRATE, "1ab2 782b 813d ace7 ea2c")
SHELF_ENTRY = TargetEntry(Locator("button", "Shelf"), "31db 782b 813d ace7 ea2c")
SAVE_ENTRY = TargetEntry(Locator("button", "Save"), "1ab2 31db 782b 813d ea2c")
BY_ITS_WORDS = QueriesEntry(())
"""What an entry with evidence is migrated to."""


def entries(spec):
    """Each entry after its kind and its words, with any claims in the key decoded."""
    found = []
    for key, entry in read_lock(spec).items():
        kind, slot = json.loads(key)
        is_claims = slot.startswith("claims:")
        words = json.loads(slot.removeprefix("claims:")) if is_claims else slot
        found.append((kind, words, entry))
    return found


def test_every_entry_of_the_spec_is_read(project):
    saved = "saved ${env.customer.name} Lovelace"
    claims = [
        "Gift wrap is checked",
        "The Help button is left of the Crate button",
        "There is no Delete button",
        "The table has 2 rows",
        'The text "Returns are free" is shown',
    ]
    second_add = TargetEntry(Locator("button", "Add", ordinal=1, of=2, place=1))
    recount = TargetEntry(Locator("button", "Recount"), "1ab2 31db 782b 813d ace7", marginal=True)
    south = TargetEntry(Locator("table_cell", "South", row="Washer"), "24a4 618f d8ea e3d1 f202")
    express = TargetEntry(Locator("check_box", "Express"), "5285")
    screen = ScreenEntry("0fbcd23d641b073121f07d4ddd5e487fe1393703f95141f427cc37346b7612cb")
    assert entries(project / "order.yaml") == [
        ("select", "target:the Size drop-down", SIZE),
        ("check", "target:Gift wrap", TargetEntry(GIFT_WRAP, "929d")),
        ("uncheck", "target:the Express box", express),
        ("click", "target:the second Add button", second_add),
        ("click", "target:the Recuont button", recount),
        ("click", "target:the South cell", south),
        ("scroll", "target:the Towns list", TargetEntry(Locator("list", "Towns"))),
        ("hover", "target:the Help button", TargetEntry(HELP, "1ab2 31db 782b ace7 ea2c")),
        ("dblclick", "target:the Crate button", CRATE_ENTRY),
        ("rightclick", "target:the Shelf button", SHELF_ENTRY),
        ("drag", "target:the Crate button", CRATE_ENTRY),
        ("drag", "target:the Shelf button", SHELF_ENTRY),
        ("click", "target:the Save button", SAVE_ENTRY),
        ("wait", [f'The text "{saved}" is shown'], BY_ITS_WORDS),
        ("expect", claims, BY_ITS_WORDS),
        ("expect", [["The terms sound generous"], "the Terms group"], screen),
        ("expect", "target:the Terms group", TargetEntry(Locator("group", "Terms"))),
    ]


def test_every_entry_of_the_flow_is_read(project):
    name = "${env.customer.name}"
    assert entries(project / "flows/customer.yaml") == [
        ("fill", "target:the Customer field", CUSTOMER),
        ("click", "target:the Customer field", CUSTOMER),
        ("fill", "target:the Password field", PASSWORD),
        ("expect", [f'The Customer field contains "{name}"'], BY_ITS_WORDS),
    ]


def test_every_entry_that_the_save_tool_wrote_is_read(project):
    assert entries(project / "saved.yaml") == [
        ("fill", "target:the Customer field", CUSTOMER),
        ("fill", "target:the Password field", PASSWORD),
        ("select", "target:Size", SIZE),
        ("click", "target:the Save button", SAVE_ENTRY),
        ("expect", ['The text "saved 007" is shown'], BY_ITS_WORDS),
    ]


@pytest.mark.parametrize("name", ["order.yaml", "flows/customer.yaml", "saved.yaml"])
def test_a_lock_is_written_again_as_version_4_with_every_entry(project, name):
    update_lock(project / "copy.yaml", read_lock(project / name))
    old, new = (json.loads(lock_path(project / n).read_bytes()) for n in (name, "copy.yaml"))
    assert (old["version"], new["version"], len(new["entries"])) == (3, 4, len(old["entries"]))
    assert read_lock(project / "copy.yaml") == read_lock(project / name)
