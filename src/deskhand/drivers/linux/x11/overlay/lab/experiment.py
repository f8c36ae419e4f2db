"""What is being tried in the lab, and what the pointer does to it."""

from dataclasses import replace
from typing import NamedTuple

from deskhand.cursor.motion import Motion
from deskhand.cursor.parameters import Parameters
from deskhand.cursor.paths import RESTING_HEADING, Candidate, candidates
from deskhand.drivers.linux.x11.overlay.lab import layout
from deskhand.tree.geometry import Point

# A knob at either end reaches past its track.
_KNOB_REACH = 12


class Setup(NamedTuple):
    parameters: Parameters = Parameters()
    start: complex = layout.FIRST_START
    target: complex = layout.FIRST_TARGET
    shows_candidates: bool = False

    def candidates(self) -> list[Candidate]:
        return candidates(self.start, self.target, RESTING_HEADING, layout.STAGE, self.parameters)


class Experiment:
    def __init__(self) -> None:
        self.setup = Setup()
        self._held_slider: str | None = None
        self._play()

    def press(self, point: Point) -> None:
        if layout.STAGE.holds(point):
            if abs(complex(*point) - self.setup.target) > layout.TARGET_RADIUS:
                self.setup = self.setup._replace(start=self.setup.target, target=complex(*point))
            self._play()
        elif layout.SWITCH.holds(point):
            self.setup = self.setup._replace(shows_candidates=not self.setup.shows_candidates)
        for name, track in layout.SLIDERS.items():
            if track.grown(_KNOB_REACH, _KNOB_REACH, 0, 0).holds(point):
                self._held_slider = name
                self.drag(point)

    def drag(self, point: Point) -> None:
        if name := self._held_slider:
            track = layout.SLIDERS[name]
            value = round(min(max((point.x - track.x) / track.width, 0.0), 1.0), 2)
            parameters = replace(self.setup.parameters, **{name: value})
            self.setup = self.setup._replace(parameters=parameters)

    def release(self) -> None:
        if self._held_slider:
            self._held_slider = None
            self._play()

    def _play(self) -> None:
        best = self.setup.candidates()[0]
        self.motion = Motion(self.setup.start)
        self.motion.follow(best.curve, self.setup.parameters.spring, pulse=True)
