"""Pixels: a picture for the drivers that capture whole images, and blacking parts out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from PIL import ImageChops
from PIL.Image import Image

from deskhand.tree.geometry import Point, Rect


@dataclass(frozen=True)
class ImagePicture:
    """A picture that is held as a Pillow image."""

    rgb: Image
    """One pixel for each unit of the screen's coordinates."""

    def image(self) -> Image:
        return self.rgb.copy()

    def part(self, box: Rect) -> Image:
        return self.rgb.crop((box.x, box.y, box.right, box.bottom))

    def difference(self, other: Self) -> Rect | None:
        box = ImageChops.difference(self.rgb, other.rgb).getbbox()
        return Rect(box[0], box[1], box[2] - box[0], box[3] - box[1]) if box else None


@dataclass(frozen=True)
class PartPicture(ImagePicture):
    """A picture with parts blacked out. Anything may have changed there, so it equals no other."""

    def __eq__(self, other: object) -> bool:
        return False

    def difference(self, other: Self) -> Rect:
        return Rect(0, 0, *self.rgb.size)


def black_out(image: Image, boxes: Iterable[Rect], origin: Point) -> None:
    """Paint boxes of the screen black, in an image whose top left corner shows `origin`."""
    for box in boxes:
        box = box.moved(-origin.x, -origin.y)
        image.paste("black", (box.x, box.y, box.right, box.bottom))
