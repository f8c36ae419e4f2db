"""The corners of a recorded stroke."""

from hypothesis import given
from hypothesis import strategies as st

from deskhand.record.spots import corners
from deskhand.tree.geometry import Point


@given(st.lists(st.builds(Point, st.integers(0, 500), st.integers(0, 500)), min_size=2))
def test_corners_keep_the_ends_and_the_order(path):
    found, rest = corners(path), iter(path)
    assert (found[0], found[-1]) == (path[0], path[-1])
    assert all(point in rest for point in found)


def test_a_bend_is_kept_and_a_tremor_is_not():
    path = [Point(n % 2, n) for n in range(100)] + [Point(n, 100) for n in range(100)]
    assert corners(path) == [Point(0, 0), Point(0, 100), Point(99, 100)]
