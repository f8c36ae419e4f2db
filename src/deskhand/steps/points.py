"""The points that a target may be: `at 120,80`, and `the canvas at 20%,60%`."""

import re
from typing import NamedTuple

from deskhand.errors import BadArgument
from deskhand.tree.text import quoted

_NUMBER = r"\s*(-?\d{1,6}(?:\.\d{1,9})?)\s*"
_PIXEL = re.compile(rf"(?i)at\s+\(?{_NUMBER},{_NUMBER}\)?")
_SHARES = re.compile(rf"(?is)(.*?)\s*\bat\s+\(?{_NUMBER}%\s*,{_NUMBER}%\s*\)?")


class Aim(NamedTuple):
    """A target, parted into the words for its element and its point."""

    words: str
    """Empty for a pixel."""
    pixel: tuple[float, float] | None = None
    shares: tuple[float, float] | None = None
    """Of the element's width and height, from 0 to 1."""

    @property
    def is_point(self) -> bool:
        return bool(self.pixel or self.shares)

    def __str__(self) -> str:
        if self.pixel:
            return "at {:g},{:g}".format(*self.pixel)
        if self.shares:
            return f"{self.words} at {self.shares[0] * 100:g}%,{self.shares[1] * 100:g}%"
        return self.words


def aim_of(target: str) -> Aim:
    if found := _PIXEL.fullmatch(target):
        return Aim("", pixel=(float(found[1]), float(found[2])))
    if not (found := _SHARES.fullmatch(target)):
        return Aim(target)
    across, down = float(found[2]) / 100, float(found[3]) / 100
    if not (0 <= across <= 1 and 0 <= down <= 1):
        raise BadArgument(f"{quoted(target)} is outside its element: give from 0% to 100%.")
    if not found[1]:
        raise BadArgument(f"{quoted(target)} names no element. Write: the canvas at 20%,60%")
    return Aim(found[1], shares=(across, down))
