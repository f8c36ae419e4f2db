from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.cursor.motion import Motion, Phase
from deskhand.tree.geometry import Rect

SCREEN = Rect(0, 0, 1280, 800)
points = st.builds(complex, st.integers(0, 1279), st.integers(0, 799))


def gliding(target=900 + 500j, start=100 + 100j, pulse=False):
    motion = Motion(start)
    motion.point_at(target, SCREEN, pulse=pulse)
    return motion


def film(motion, seconds, rate=60):
    frames = []
    for _ in range(round(seconds * rate)):
        motion.advance(1 / rate)
        frames.append((motion.phase, motion.pose))
    return frames


def phases(frames):
    return [phase for phase, _ in groupby(phase for phase, _ in frames)]


def test_a_click_glides_pulses_rests_and_leaves_after_30_seconds():
    frames = film(gliding(pulse=True), 33)
    assert phases(frames)[:2] == ["moving", "pulse"]
    assert phases(frames)[-2:] == ["idle", "hidden"]
    assert max(pose.pulse for _, pose in frames) == pytest.approx(1, abs=0.02)
    idle = [pose for phase, pose in frames if phase is Phase.IDLE]
    assert len(idle) / 60 == pytest.approx(30.12, abs=0.02)
    assert max(abs(pose.rotation) for pose in idle) == pytest.approx(0.09, abs=0.005)
    assert idle[-1].presence < 0.2


def test_pointing_does_not_pulse():
    assert phases(film(gliding(), 3)) == ["moving", "settling", "idle"]


def test_a_second_click_in_one_place_pulses_at_once():
    motion = gliding()
    film(motion, 3)
    motion.point_at(motion.target + 1, SCREEN, pulse=True)
    assert motion.phase is Phase.PULSE


@given(points, points, points, st.floats(0, 2))
def test_a_new_target_is_reached_without_a_jump(start, first, second, seconds):
    motion = gliding(first, start)
    frames = film(motion, seconds)
    motion.point_at(second, SCREEN)
    frames += film(motion, 2.5)
    assert all(abs(b.tip - a.tip) < 80 for (_, a), (_, b) in pairwise(frames))
    assert motion.phase is Phase.IDLE
    assert motion.pose.tip == pytest.approx(second, abs=0.1)


@settings(max_examples=20)
@given(st.integers(10, 200))
def test_the_frame_rate_does_not_change_the_course(rate):
    usual, other = film(gliding(), 1)[-1][1], film(gliding(), 1, rate)[-1][1]
    assert other.tip == pytest.approx(usual.tip, abs=1)


def test_a_stall_counts_as_one_frame_of_a_glide_but_in_full_as_idleness():
    stalled = gliding()
    stalled.advance(60)
    assert stalled.pose == film(gliding(), 1 / 60)[0][1]
    film(stalled, 3)
    stalled.advance(60)
    assert stalled.phase is Phase.HIDDEN


def test_after_hiding_it_sets_off_from_its_last_target():
    motion = gliding(900 + 500j)
    film(motion, 0.2)
    motion.hide()
    motion.point_at(0j, SCREEN)
    assert film(motion, 0.02)[0][1].tip == pytest.approx(900 + 500j, abs=1)
