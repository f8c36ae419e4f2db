from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.xa11y.identity import with_lasting_keys
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role

NAMES = st.lists(st.sampled_from(["Save", "Erase", "a/b", "' 2@1", ""]), max_size=6)


def keys(names, rank=0):
    buttons = (Node(f"{rank}/{place}", Role.BUTTON, name) for place, name in enumerate(names))
    window = Node(str(rank), Role.WINDOW, children=tuple(buttons), window=7)
    root, places = with_lasting_keys(Node("", Role.APPLICATION, children=(window,)))
    found = [button.key for button in root.children[0].children]
    assert [places[key] for key in found] == [button.key for button in window.children]
    return found


@given(NAMES)
def test_keys_are_distinct_and_outlast_another_windows_opening(names):
    assert len(set(keys(names))) == len(names)
    assert keys(names, rank=1) == keys(names)


@given(NAMES, st.sampled_from(["Save", "New"]), st.integers(0, 6))
def test_an_insertion_never_moves_a_key_to_another_element(names, name, place):
    place = min(place, len(names))
    changed = [*names[:place], name, *names[place:]]
    now = {key: index for index, key in enumerate(keys(changed))}
    for index, key in enumerate(keys(names)):
        moved = index + (index >= place)
        assert now.get(key, moved) == moved
        assert key in now or changed.count(names[index]) > 1
