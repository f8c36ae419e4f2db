"""Reading and writing lock files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.errors import BadFile
from deskhand.judge.base import Property
from deskhand.specs.lock_entries import (
    EvidenceEntry,
    Locator,
    LockEntry,
    PlainClaimsEntry,
    PlainLocator,
    PlainTargetEntry,
    RecordedFact,
    ScreenEntry,
    TargetEntry,
)
from deskhand.specs.lock_files import entry_key, lock_path, read_lock, update_lock

KEY = entry_key(0, "click", "target:Save")
BUTTON = {"role": "button"}

texts = st.text(st.characters(codec="utf-8"), max_size=5)
numbers = st.none() | st.integers(0, 3)
locators = st.builds(Locator, texts, texts, texts, texts, numbers, numbers, numbers)
facts = st.builds(
    RecordedFact, locators, st.sampled_from(Property), texts, texts, st.none() | locators
)
entries = st.one_of(
    st.builds(TargetEntry, locators, texts, st.booleans()),
    st.builds(EvidenceEntry, st.lists(facts, min_size=1, max_size=2).map(tuple)),
    st.builds(ScreenEntry, texts),
)
keys = st.builds(entry_key, st.integers(0, 120), st.just("click"), texts)


def write(folder, entries, version=3):
    (folder / "a.lock.json").write_text(json.dumps({"version": version, "entries": entries}))
    return folder / "a.yaml"


@given(st.dictionaries(keys, entries, min_size=1), st.dictionaries(keys, entries))
def test_entries_come_back_as_they_were_merged_in_the_order_of_their_steps(
    tmp_path_factory, first, second
):
    spec = tmp_path_factory.getbasetemp() / "merged.yaml"
    update_lock(spec, first, afresh=True)
    update_lock(spec, second)
    found = read_lock(spec)
    assert found == first | second
    steps = [json.loads(key)[0] for key in found]
    assert steps == sorted(steps)


names = st.sampled_from(
    ["element", "evidence", "locator", "screen", "role", "identity", "property", "of", "other"]
)
any_json = st.recursive(
    st.sampled_from([None, True, 1, 1.5, "present", BUTTON]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(names, any_json))
def test_any_json_is_an_entry_or_is_called_damage(tmp_path_factory, data):
    try:
        outcome = read_lock(write(tmp_path_factory.getbasetemp(), {KEY: data}))[KEY]
    except BadFile as error:
        outcome = str(error)
    assert isinstance(outcome, LockEntry) or f"damaged at the entry {KEY}. Restore" in outcome


@pytest.mark.parametrize(
    ("key", "entry"),
    [
        (KEY, {}),
        (KEY, {"element": {"name": "Save"}}),
        (KEY, {"element": BUTTON | {"ordinal": "1"}}),
        (KEY, {"element": BUTTON | {"in": 1}}),
        (KEY, {"element": BUTTON, "others": ["1ab2"]}),
        (KEY, {"evidence": []}),
        (KEY, {"evidence": [{"element": BUTTON, "property": "shiny"}]}),
        (KEY, {"evidence": [{"element": BUTTON, "property": "position", "other": {}}]}),
        (KEY, {"locator": {"identity": "button", "of": "2"}}),
        (KEY, {"screen": 1}),
        ("click", {"element": BUTTON}),
    ],
)
def test_a_damaged_entry_is_named(tmp_path, key, entry):
    with pytest.raises(BadFile) as caught:
        read_lock(write(tmp_path, {key: entry}))
    assert f"a.lock.json: the lock is damaged at the entry {key}. Restore" in str(caught.value)


def test_a_version_that_is_text_is_shown_as_text(tmp_path):
    with pytest.raises(BadFile, match="the lock has version '3'; 2 and 3 are read"):
        read_lock(write(tmp_path, {}, version="3"))


def test_entries_that_do_not_change_keep_what_this_version_does_not_know(tmp_path):
    written = {
        entry_key(1, "click", "target:a"): {"text": "…", "locator": {"identity": "button"}},
        entry_key(2, "expect", "claims:b"): {"state": "f00d", "p": 0.97},
        entry_key(3, "click", "target:c"): {"element": BUTTON | {"id": "c"}, "since": 4},
    }
    spec = write(tmp_path, written, version=2)
    found = read_lock(spec)
    assert list(found.values()) == [
        PlainTargetEntry(PlainLocator("button")),
        PlainClaimsEntry("f00d"),
        TargetEntry(Locator("button")),
    ]
    update_lock(spec, found | {KEY: ScreenEntry("x")})
    assert json.loads(lock_path(spec).read_bytes()) == {
        "version": 3,
        "entries": {KEY: {"screen": "x"}} | written,
    }
