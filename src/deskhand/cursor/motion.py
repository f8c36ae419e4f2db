"""The cursor over time: it glides, pulses, settles, sways and leaves."""

import cmath
import math
from enum import StrEnum, auto
from typing import NamedTuple

from deskhand.cursor.curve import Curve, turn
from deskhand.cursor.parameters import Parameters
from deskhand.cursor.paths import RESTING_HEADING, candidates
from deskhand.cursor.spring import STEP_SECONDS, Spring, has_arrived, progress_spring
from deskhand.tree.geometry import Rect

IDLE_SECONDS = 30.0
_LEAVING_SECONDS = 0.12
_PULSE_SECONDS = 0.16
_SHORTEST_GLIDE = 2
# In pixels a second. Any slower, and the direction of travel is noise.
_STEERING_SPEED = 14
_SWAY, _SWAY_SECONDS = 0.09, 3.0
# After a longer stall the cursor carries on from where it was seen, and does not leap.
_LONGEST_GAP, _GAP_STAND_IN = 1.0, 1 / 60


class Phase(StrEnum):
    HIDDEN = auto()
    MOVING = auto()
    PULSE = auto()
    SETTLING = auto()
    IDLE = auto()


class Pose(NamedTuple):
    tip: complex
    rotation: float = 0.0
    """From the resting heading."""
    pulse: float = 0.0
    """Rises from 0 to 1 and falls back during a click."""
    presence: float = 1.0
    """Falls from 1 to 0 as an idle cursor leaves."""


class Motion:
    def __init__(self, start: complex = 0j) -> None:
        self.phase = Phase.HIDDEN
        self.target = start
        self._curve = Curve(start, start, start, start)
        self._progress = progress_spring(Parameters.spring)
        # The drawn tip trails the path, which rounds the corner when the target changes midway.
        self._x, self._y = (Spring(0.18, 0.76, at) for at in (start.real, start.imag))
        self._rotation = Spring(0.24, 0.82)
        self._pulse_is_due = False
        self._phase_seconds = self._unspent_seconds = 0.0

    @property
    def pose(self) -> Pose:
        pose = Pose(complex(self._x.position, self._y.position), turn(0, self._rotation.position))
        if self.phase is Phase.PULSE:
            return pose._replace(pulse=math.sin(math.pi * self._phase_seconds / _PULSE_SECONDS))
        if self.phase is Phase.IDLE and self._phase_seconds > IDLE_SECONDS:
            overstayed = self._phase_seconds - IDLE_SECONDS
            return pose._replace(presence=1 - overstayed / _LEAVING_SECONDS)
        return pose

    def point_at(self, target: complex, bounds: Rect, *, pulse: bool = False) -> None:
        """Set off by the best path, from wherever the cursor is."""
        start = self._curve.at(self._progress.position)
        if self.phase is not Phase.MOVING:
            start = self._curve.end
        heading = RESTING_HEADING + self._rotation.position
        best = candidates(start, target, heading, bounds, Parameters())[0]
        self.follow(best.curve, Parameters.spring, pulse=pulse)

    def follow(self, curve: Curve, spring: float, *, pulse: bool = False) -> None:
        self.target, self._curve, self._pulse_is_due = curve.end, curve, pulse
        self._progress = progress_spring(spring)
        self._enter(Phase.MOVING)
        if abs(curve.end - curve.start) <= _SHORTEST_GLIDE:
            self._arrive()

    def hide(self) -> None:
        """The next glide starts where this one was to end."""
        self._x = Spring(self._x.response, self._x.damping, self.target.real)
        self._y = Spring(self._y.response, self._y.damping, self.target.imag)
        self._rotation = Spring(self._rotation.response, self._rotation.damping)
        self._enter(Phase.HIDDEN)

    def advance(self, seconds: float) -> None:
        if seconds > _LONGEST_GAP:
            if self.phase is Phase.IDLE:
                self._phase_seconds += seconds
            seconds = _GAP_STAND_IN
        self._unspent_seconds += seconds
        while self._unspent_seconds >= STEP_SECONDS:
            self._unspent_seconds -= STEP_SECONDS
            self._phase_seconds += STEP_SECONDS
            self._step_springs()
            self._step_phase()

    def _step_springs(self) -> None:
        lead = self.target
        if self.phase is Phase.MOVING:
            self._progress.step(1)
            lead = self._curve.at(self._progress.position)
        self._x.step(lead.real)
        self._y.step(lead.imag)
        rotation = self._rotation.position
        self._rotation.step(rotation + turn(rotation, self._wanted_rotation()))

    def _wanted_rotation(self) -> float:
        velocity = complex(self._x.velocity, self._y.velocity)
        if self.phase is Phase.MOVING and abs(velocity) > _STEERING_SPEED:
            return cmath.phase(velocity) - RESTING_HEADING
        if self.phase is Phase.IDLE:
            return _SWAY * math.sin(math.tau * self._phase_seconds / _SWAY_SECONDS)
        return 0

    def _step_phase(self) -> None:
        match self.phase:
            case Phase.MOVING if has_arrived(self._progress):
                self._arrive()
            case Phase.PULSE if self._phase_seconds >= _PULSE_SECONDS:
                self._enter(Phase.SETTLING)
            case Phase.SETTLING if self._is_still():
                self._enter(Phase.IDLE)
            case Phase.IDLE if self._phase_seconds >= IDLE_SECONDS + _LEAVING_SECONDS:
                self.hide()

    def _is_still(self) -> bool:
        pose = self.pose
        return abs(pose.tip - self.target) < 0.1 and abs(pose.rotation) < 0.01

    def _arrive(self) -> None:
        self._enter(Phase.PULSE if self._pulse_is_due else Phase.SETTLING)

    def _enter(self, phase: Phase) -> None:
        self.phase, self._phase_seconds = phase, 0.0
