"""Reading and writing lock files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.errors import BadFile
from deskhand.specs.lock_entries import (
    Locator,
    LockEntry,
    PlainClaimsEntry,
    PlainLocator,
    PlainTargetEntry,
    QueriesEntry,
    ScreenEntry,
    TargetEntry,
)
from deskhand.specs.lock_files import lock_path, read_lock, update_lock
from deskhand.specs.lock_keys import entry_key
from deskhand.specs.spec import load_spec

KEY = entry_key("click", "target:Save")
BUTTON = {"role": "button"}

texts = st.text(st.characters(codec="utf-8"), max_size=5)
numbers = st.none() | st.integers(0, 3)
locators = st.builds(Locator, texts, texts, texts, texts, numbers, numbers, numbers)
queries = st.sampled_from(["", "Exists(Named('Save'))", "Not(ShowsText(Value('a \"b\"')))"])
entries = st.one_of(
    st.builds(TargetEntry, locators, texts, st.booleans()),
    st.builds(QueriesEntry, st.lists(queries, max_size=2).map(tuple)),
    st.builds(ScreenEntry, texts),
)
keys = st.builds(entry_key, st.just("click"), texts, st.integers(1, 3))


def write(folder, entries, version=4):
    (folder / "a.lock.json").write_text(json.dumps({"version": version, "entries": entries}))
    return folder / "a.yaml"


@given(st.dictionaries(keys, entries, min_size=1), st.dictionaries(keys, entries))
def test_entries_come_back_as_they_were_merged_in_the_order_of_their_keys(
    tmp_path_factory, first, second
):
    spec = tmp_path_factory.getbasetemp() / "merged.yaml"
    update_lock(spec, first, afresh=True)
    update_lock(spec, second)
    found = read_lock(spec)
    assert found == first | second
    assert list(found) == sorted(found)


names = st.sampled_from(["element", "queries", "locator", "screen", "role", "identity", "of"])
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
        (KEY, {"queries": "Exists()"}),
        (KEY, {"queries": ["Exists("]}),
        (KEY, {"queries": ["Exists(7)"]}),
        (KEY, {"queries": ["Named('Save')"]}),
        (KEY, {"queries": ["HasState(Named('Save'), 'shiny')"]}),
        (KEY, {"queries": ["__import__('os').getpid()"]}),
        (KEY, {"locator": {"identity": "button", "of": "2"}}),
        (KEY, {"screen": 1}),
    ],
)
def test_a_damaged_entry_is_named(tmp_path, key, entry):
    with pytest.raises(BadFile) as caught:
        read_lock(write(tmp_path, {key: entry}))
    assert f"a.lock.json: the lock is damaged at the entry {key}. Restore" in str(caught.value)


def test_a_version_that_is_text_is_shown_as_text(tmp_path):
    with pytest.raises(BadFile, match="the lock has version '3'; 2 to 4 are read"):
        read_lock(write(tmp_path, {}, version="3"))


def old_key(number, kind, slot):
    return json.dumps([number, kind, slot])


def test_an_old_locks_damaged_key_is_named(tmp_path):
    with pytest.raises(BadFile, match="damaged at the entry click"):
        read_lock(write(tmp_path, {"click": {"element": BUTTON}}, version=3))


def test_entries_that_do_not_change_keep_what_this_version_does_not_know(tmp_path):
    written = {
        ("click", "target:a"): {"text": "…", "locator": {"identity": "button"}},
        ("expect", "claims:b"): {"state": "f00d", "p": 0.97},
        ("click", "target:c"): {"element": BUTTON | {"id": "c"}, "since": 4},
    }
    numbered = {old_key(n, *words): entry for n, (words, entry) in enumerate(written.items())}
    spec = write(tmp_path, numbered, version=2)
    found = read_lock(spec)
    assert list(found.values()) == [
        PlainTargetEntry(PlainLocator("button")),
        PlainClaimsEntry("f00d"),
        TargetEntry(Locator("button")),
    ]
    update_lock(spec, found | {KEY: ScreenEntry("x")})
    assert json.loads(lock_path(spec).read_bytes()) == {
        "version": 4,
        "entries": {KEY: {"screen": "x"}} | {entry_key(*w): e for w, e in written.items()},
    }


@pytest.mark.parametrize(
    ("steps", "recorded", "expected"),
    [
        ("[click: OK, click: OK]", [0, 1], [0, 1]),
        ("[press: a, click: OK, click: OK]", [0, 1], [0, 1]),
        ("[press: a, press: a, click: OK]", [0, 1, 2], [2]),
    ],
    ids=["as recorded", "a step was inserted since", "stale entries were kept"],
)
def test_an_old_locks_entries_with_the_same_words_go_to_their_steps(
    tmp_path, steps, recorded, expected
):
    entries = {old_key(n, "click", "target:OK"): {"screen": str(n)} for n in recorded}
    path = write(tmp_path, entries, version=3)
    path.write_text(f"name: a\napp: a\nsteps: {steps}")
    placed = load_spec(path, {}).steps
    found = read_lock(path, placed)
    assert [int(found[key].screen) for step in placed for key in step.keys.values()] == expected
