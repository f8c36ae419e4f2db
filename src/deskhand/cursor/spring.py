"""A damped spring, stepped at a fixed rate so that the frame rate cannot change its course."""

import math
from dataclasses import dataclass

STEP_SECONDS = 1 / 240
# Any stiffer, and a step of that length would make the spring gain energy.
_STIFFEST = 28_800
_ARRIVED_WITHIN = 0.01


@dataclass
class Spring:
    response: float
    """The seconds that one swing would take with no damping."""
    damping: float
    """1 is the least at which it does not overshoot."""
    position: float = 0.0
    velocity: float = 0.0
    force: float = 0.0

    def step(self, target: float) -> None:
        """One step of velocity Verlet."""
        stiffness = min((math.tau / self.response) ** 2, _STIFFEST)
        drag = 2 * self.damping * math.sqrt(stiffness)
        midway = self.velocity + self.force * STEP_SECONDS / 2
        self.position += midway * STEP_SECONDS
        self.force = stiffness * (target - self.position) - drag * midway
        self.velocity = midway + self.force * STEP_SECONDS / 2


def progress_spring(setting: float) -> Spring:
    """The spring that carries a glide from 0 to 1, for a value of `Parameters.spring`."""
    slowness = 2 * (setting - 0.5)
    return Spring(response=1.4 * (1 + 0.3 * slowness), damping=0.9 + 0.04 * slowness)


def has_arrived(progress: Spring) -> bool:
    return 1 <= progress.position <= 1 + _ARRIVED_WITHIN
