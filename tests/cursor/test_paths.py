import cmath
import math
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from deskhand.cursor.curve import Curve, turn
from deskhand.cursor.parameters import Parameters
from deskhand.cursor.paths import RESTING_HEADING, candidates
from deskhand.errors import BadArgument
from deskhand.tree.geometry import Rect

SCREEN = Rect(0, 0, 1280, 800)
points = st.builds(complex, st.integers(0, 1279), st.integers(0, 799))
headings = st.floats(-10, 10)
parameters = st.builds(Parameters, *[st.floats(0, 1)] * 5)


def named(name, start, end, chosen):
    found = candidates(start, end, RESTING_HEADING, SCREEN, chosen)
    return next(candidate.curve for candidate in found if candidate.name == name)


@given(points, points, headings, parameters)
def test_every_candidate_joins_the_two_points(start, end, heading, chosen):
    for candidate in candidates(start, end, heading, SCREEN, chosen):
        assert (candidate.curve.at(0), candidate.curve.at(1)) == (start, end)
        assert 0 <= candidate.score < math.inf


@given(points, points, headings, parameters)
def test_the_winner_is_the_lowest_score_that_stays_on_the_screen(start, end, heading, chosen):
    best, *others = candidates(start, end, heading, SCREEN, chosen)
    assert all(-25 < p.real < 1305 and -25 < p.imag < 825 for p in best.curve.points(100))
    assert all(best.score <= other.score for other in others if other.in_bounds)


def test_a_better_score_loses_if_it_leaves_the_screen():
    best, *others = candidates(1200 + 799j, 10 + 799j, math.pi / 2, SCREEN, Parameters())
    assert max(point.imag for point in best.curve.points()) < 820
    assert min(other.score for other in others) < best.score


def test_the_path_bows_to_the_side_that_the_arrow_faces():
    def right_of_the_diagonal(heading):
        point = candidates(700 + 700j, 200 + 200j, heading, SCREEN, Parameters())[0].curve.at(0.3)
        return point.real - point.imag

    assert right_of_the_diagonal(math.pi) < 0 < right_of_the_diagonal(-math.pi / 2)


@given(points, points, st.floats(0, 0.9))
def test_a_higher_arc_is_a_longer_way(start, end, height):
    assume(abs(end - start) > 20)
    low, high = (
        named("hook left", start, end, Parameters(arc_height=h)).measure().length
        for h in (height, height + 0.1)
    )
    assert abs(end - start) < low < high


def test_the_flow_moves_the_top_of_the_arc_along_the_way():
    def top(flow):
        curve = named("arc left", 100 + 400j, 900 + 400j, Parameters(arc_flow=flow))
        return min(curve.points(), key=lambda point: point.imag).real

    assert top(0) < 500 < top(1)


@pytest.mark.parametrize(("name", "moved"), [("start_handle", 1), ("end_handle", 2)])
def test_a_handle_moves_only_its_own_control_point(name, moved):
    before = named("arc left", 0j, 500 + 300j, Parameters())
    after = named("arc left", 0j, 500 + 300j, replace(Parameters(), **{name: 0.9}))
    assert [index for index in range(4) if before[index] != after[index]] == [moved]


def test_the_measures_of_a_quarter_circle():
    measures = Curve(100 + 0j, 100 + 55.23j, 55.23 + 100j, 100j).measure()
    assert measures.length == pytest.approx(50 * math.pi, rel=0.002)
    assert measures.peak == pytest.approx(math.pi / 48, rel=0.05)
    assert measures.energy == pytest.approx(23 * (math.pi / 48) ** 2, rel=0.05)


@given(headings, headings)
def test_a_turn_takes_the_shorter_way(heading, towards):
    angle = turn(heading, towards)
    assert abs(angle) <= math.pi
    assert cmath.rect(1, heading + angle) == pytest.approx(cmath.rect(1, towards))


@pytest.mark.parametrize("value", [-0.1, 1.1, math.nan])
def test_a_parameter_out_of_range_is_refused(value):
    with pytest.raises(BadArgument, match=r"arc_flow is .* Use a number from 0 to 1"):
        Parameters(arc_flow=value)
