"""Pixels: a picture for the drivers that capture whole images, and blacking parts out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from PIL import ImageChops
from PIL.Image import Image

from deskhand.tree.geometry import Point, Rect


@dataclass(frozen=True)
class ImagePicture:
    rgb: Image
    """One pixel for each unit of the screen's coordinates."""

    def image(self) -> Image:
        return self.rgb.copy()

    def difference(self, other: Self) -> Rect | None:
        box = ImageChops.difference(self.rgb, other.rgb).getbbox()
        return box and Rect(box[0], box[1], box[2] - box[0], box[3] - box[1])


def black_out(image: Image, boxes: Iterable[Rect], origin: Point) -> None:
    """Paint boxes of the screen black, in an image whose top left corner shows `origin`."""
    for box in boxes:
        box = box.moved(-origin.x, -origin.y)
        image.paste("black", (box.x, box.y, box.right, box.bottom))
