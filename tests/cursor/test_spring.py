import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.cursor.spring import Spring, has_arrived, progress_spring


def course(spring, steps):
    positions = []
    for _ in range(steps):
        spring.step(1)
        positions.append(spring.position)
    return positions


def steps_to_arrive(setting):
    spring = progress_spring(setting)
    for step in range(1, 2000):
        spring.step(1)
        if has_arrived(spring):
            return step
    pytest.fail(f"a spring set to {setting} never arrives")


@pytest.mark.parametrize(("seconds", "progress"), [(0.25, 0.3238), (0.5, 0.6976), (1, 0.9713)])
def test_the_default_spring_follows_the_published_course(seconds, progress):
    assert round(course(progress_spring(0.5), int(seconds * 240))[-1], 4) == progress


def test_the_default_spring_arrives_at_step_343():
    assert steps_to_arrive(0.5) == 343


@given(st.floats(0, 1))
def test_progress_never_turns_back_before_it_arrives(setting):
    positions = course(progress_spring(setting), steps_to_arrive(setting))
    assert positions == sorted(positions)


@given(st.floats(0, 0.98))
def test_a_higher_setting_is_slower(setting):
    assert steps_to_arrive(setting) < steps_to_arrive(setting + 0.02)


@given(st.floats(0.001, 1), st.floats(0.5, 0.8), st.floats(-4000, 4000))
def test_a_spring_comes_to_rest_however_stiff(response, damping, start):
    assert course(Spring(response, damping, start), 1500)[-1] == pytest.approx(1, abs=0.01)
