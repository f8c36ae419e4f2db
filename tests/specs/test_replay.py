"""Replaying targets that go by position, on trees that change between the two runs."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import node, window

from deskhand.judge.base import Guess, Kind, Pick
from deskhand.judge.local import LocalJudge
from deskhand.settings import Mode
from deskhand.specs.replay import LockedJudge
from deskhand.steps.parsing import parse_step
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.results import Status, StepResult
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Span

FRUITS = "Apple Banana Cherry Date Elder Fig Grape Haw Kiwi Lemon Mango Nut Olive Pear".split()  # noqa: SIM905
SPELLED = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
COUNTED = [
    *(f"the {word} item" for word in SPELLED.split()),
    *(f"the {word} item" for word in ("13th", "last", "very last", "final", "penultimate")),
    *("the next to last item", "the third from last item", "the second item from the bottom"),
    *("The seventh item", "item 3", "item number three", "item #3", "row 3 of the list"),
]
AT_AN_EDGE = [
    *(f"the {word} item" for word in ("top", "topmost", "top-most", "upper", "uppermost")),
    *(f"the {word} item" for word in ("bottom", "bottommost", "lower", "lowermost")),
]
BY_A_NEIGHBOUR = [
    f"the item {word} Fig"
    for word in (
        *("above", "over", "on top of", "higher than", "before", "preceding"),
        *("below", "under", "beneath", "underneath", "lower than", "after", "following"),
    )
]
BESIDE = [
    f"the item {word} Apple"
    for word in ("next to", "beside", "near", "adjacent to", "alongside", "closest to", "nearest")
]
both_modes = pytest.mark.parametrize("mode", [Mode.AUTO_HEALING, Mode.NO_JUDGE])


def column(names, **fields):
    items = (
        node("list_item", name, bounds=Rect(0, 20 * n, 100, 20)) for n, name in enumerate(names)
    )
    return window(node("list", "", *items, **fields))


def toolbar(names):
    buttons = (node("button", name, bounds=Rect(60 * n, 0, 60, 20)) for n, name in enumerate(names))
    return window(*buttons)


def run(words, judged, mode=Mode.JUDGE, entries=None, judge=None):
    """The name of what is picked, the step's result, and the entries that it would record."""
    step = parse_step({"click": words})
    locked = LockedJudge(judge or LocalJudge(), mode, entries or {}, step, Placeholders(), step)
    picked = asyncio.run(locked.pick(judged, words, Kind.CLICK)).node
    result = StepResult(step.label)
    if picked:
        result.status, result.picks[words] = Status.PASS, picked
    return picked.name if picked else None, result, locked.conclude(result)


def with_no_place(entries):
    """As 0.1.0 recorded the words that it did not know to go by position."""
    return {
        key: replace(entry, element=replace(entry.element, place=None))
        for key, entry in entries.items()
    }


def check_follows_its_words(words, before, after, mode):
    old, _, entries = run(words, before)
    new, _, _ = run(words, after)
    assert None not in (old, new)
    assert old != new
    assert [entry.element.place is None for entry in entries.values()] == [False]
    for lock in (entries, with_no_place(entries)):
        picked, result, _ = run(words, before, mode, lock)
        assert (picked, result.replayed) == (old, True)
        picked, result, _ = run(words, after, mode, lock)
        assert (picked, result.healed) == ((None, False) if mode is Mode.NO_JUDGE else (new, True))


@both_modes
@pytest.mark.parametrize("words", [*COUNTED, *AT_AN_EDGE, *BY_A_NEIGHBOUR])
def test_a_reversed_list_never_replays_the_old_item(words, mode):
    check_follows_its_words(words, column(FRUITS), column(FRUITS[::-1]), mode)


@both_modes
@pytest.mark.parametrize(
    "words",
    [
        *(words.replace("item", "button") for words in BESIDE),
        *("the left-hand button", "the far right button", "the button left of Cherry"),
        "the button between Apple and Cherry",
    ],
)
def test_rearranged_buttons_never_replay_the_old_one(words, mode):
    before, after = (
        ["Apple", "Banana", "Cherry", "Date"],
        ["Banana", "Date", "Cherry", "Fig", "Apple"],
    )
    check_follows_its_words(words, toolbar(before), toolbar(after), mode)


@both_modes
@pytest.mark.parametrize(
    ("words", "after"),
    [
        ("the last item", [*FRUITS, "Plum"]),
        ("the item below Apple", ["Fig", *FRUITS[1:5], "Apple", *FRUITS[6:]]),
    ],
)
def test_an_item_that_kept_its_place_but_no_longer_fits_is_not_replayed(words, after, mode):
    check_follows_its_words(words, column(FRUITS), column(after), mode)


@both_modes
def test_a_name_that_is_part_of_the_ordinal_does_not_hide_it(mode):
    check_follows_its_words("the second item", column("aebx"), column("xbea"), mode)


@both_modes
def test_the_last_item_in_view_is_not_replayed_once_more_lie_beyond_it(mode):
    _, _, entries = run("the last item", column(FRUITS))
    grown = column(FRUITS, rows=Span(0, len(FRUITS), 500))
    assert run("the last item", grown, mode, entries)[0] is None


@both_modes
def test_an_item_is_not_replayed_once_its_neighbour_has_passed_it(mode):
    _, _, entries = run("the item below Apple", column(["Apple", "Banana", "Cherry"]))
    passed = column(["Cherry", "Banana", "Apple"])
    assert run("the item below Apple", passed, mode, entries)[0] is None


@given(st.sampled_from([*COUNTED, *AT_AN_EDGE, *BY_A_NEIGHBOUR]), st.permutations(FRUITS))
def test_a_lock_never_picks_another_item_than_the_words_do(words, order):
    _, _, entries = run(words, column(FRUITS))
    meant = run(words, column(order))[0]
    assert run(words, column(order), Mode.AUTO_HEALING, entries)[0] == meant
    assert run(words, column(order), Mode.NO_JUDGE, entries)[0] in (meant, None)


class MiddleJudge(LocalJudge):
    """Stands for a hosted judge, which knows words that the local one does not."""

    async def pick(self, judged, target, kind, goal=""):
        self.usage.calls += 1
        items = [n for n in judged.tree.nodes if n.role == "list_item"]
        return Pick(middle := items[len(items) // 2], 1, (Guess(middle, 1),))


def test_a_position_that_only_a_hosted_judge_knows_replays_by_its_place_alone():
    words, judge = "the middle item", MiddleJudge()
    before, after = column(FRUITS), column(FRUITS[::-1])
    _, _, entries = run(words, before, judge=judge)
    assert run(words, before, Mode.AUTO_HEALING, entries, judge)[0] == "Haw"
    assert judge.usage.calls == 1
    assert run(words, after, Mode.AUTO_HEALING, entries, judge)[0] == "Grape"
    assert run(words, after, Mode.NO_JUDGE, with_no_place(entries))[0] is None
    _, result, renewed = run(words, before, Mode.AUTO_HEALING, with_no_place(entries), judge)
    assert (result.healed, renewed) == (False, entries)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the Final report button", "Final report"),
        ('the "Game over" button', "Game over"),
        ("Near me", "Near me"),
        ("the Item 3 button", "Item 3"),
    ],
)
def test_a_name_with_a_word_of_position_follows_its_element(words, name):
    _, _, entries = run(words, toolbar([name, "Apple"]))
    picked, result, _ = run(words, toolbar(["Apple", name]), Mode.NO_JUDGE, entries)
    assert (picked, result.replayed) == (name, True)


def boxes(*checked):
    states = {name: "checkable checked" if name in checked else "checkable" for name in FRUITS[:3]}
    return window(*(node("check_box", name, states=flags) for name, flags in states.items()))


def rows(*selected):
    states = {n: "selectable selected" if n in selected else "selectable" for n in FRUITS[:3]}
    return window(node("list", "", *(node("list_item", n, states=s) for n, s in states.items())))


@both_modes
@pytest.mark.parametrize(
    ("words", "screen"),
    [
        ("the checked box", boxes),
        ("the check box that is ticked", boxes),
        ("the selected item", rows),
        ("the highlighted item", rows),
    ],
)
def test_a_target_that_goes_by_state_is_replayed_only_while_it_has_that_state(words, screen, mode):
    _, _, entries = run(words, screen("Banana"))
    picked, result, _ = run(words, screen("Banana"), mode, entries)
    assert (picked, result.replayed) == ("Banana", True)
    moved = run(words, screen("Cherry"), mode, entries)[0]
    assert moved == (None if mode is Mode.NO_JUDGE else "Cherry")
    assert run(words, screen(), mode, entries)[0] is None


def files(*names):
    def row(name):
        return node("table_row", "", node("table_cell", name), node("button", "Delete"))

    return window(node("table", "Files", *map(row, names)))


@pytest.mark.parametrize("name", ["Final report", "Middle East", "Game over", "Active users"])
def test_a_rows_name_with_a_word_of_position_or_state_never_heals_to_another_row(name):
    words = f"the Delete button in the {name} row"
    picked, _, entries = run(words, files("Notes", name, f"{name} copy"))
    assert picked == "Delete"
    assert run(words, files("Notes", f"{name} copy"), Mode.AUTO_HEALING, entries)[0] is None
    longer = files("Plan", "Notes", name, f"{name} copy")
    assert run(words, longer, Mode.NO_JUDGE, entries)[1].replayed
