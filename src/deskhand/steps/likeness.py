"""Where two pictures differ, apart from the smoothing of edges."""

from functools import reduce

from PIL import Image, ImageChops, ImageFilter, ImageStat

from deskhand.tree.geometry import Point, Rect

_NOISE = 8
_EDGE_SHARE = 4
_WIDEST_CARET, _WIDEST_STEADY_CARET, _SHORTEST_CARET = 4, 2, 13
_RED = (255, 0, 0)


def differences(one: Image.Image, other: Image.Image) -> Image.Image:
    """A mask of the pixels that differ, for pictures of one size.

    A pixel may vary by a quarter of the contrast that both pictures have around it.
    """
    change = reduce(ImageChops.lighter, ImageChops.difference(one, other).split())
    if change.getbbox():
        contrast = ImageChops.darker(_contrast(one), _contrast(other))
        allowed = contrast.point(lambda level: max(_NOISE, level // _EDGE_SHARE))
        change = ImageChops.subtract(change, allowed)
    return change.point(lambda level: 255 * bool(level))


def are_alike(one: Image.Image, other: Image.Image) -> bool:
    return one.size == other.size and not differences(one, other).getbbox()


def differ_by_a_caret_at_most(one: Image.Image, other: Image.Image) -> bool:
    if one.size != other.size:
        return False
    box = differences(one, other).getbbox()
    return not box or box[2] - box[0] <= _WIDEST_CARET


def has_only_a_caret_more(plain: Image.Image, other: Image.Image, field: Rect | None) -> bool:
    """Whether all that the other picture adds is one unbroken upright line in a field."""
    if not field or plain.size != other.size:
        return False
    mask = differences(plain, other)
    left, top, right, bottom = mask.getbbox() or (0, 0, 0, 0)
    is_line = right - left <= _WIDEST_STEADY_CARET and bottom - top >= _SHORTEST_CARET
    is_unbroken = mask.histogram()[255] >= (bottom - top) * 0.8
    return is_line and is_unbroken and field.holds(Point(left, top)) and ink(other) > ink(plain)


def ink(picture: Image.Image) -> float:
    """How much is drawn. A picture has more with its caret than without."""
    return float(ImageStat.Stat(_contrast(picture)).sum[0])


def highlighted(picture: Image.Image, mask: Image.Image) -> Image.Image:
    """The picture faded, with the mask in red."""
    faded = picture.convert("L").point(lambda level: 192 + level // 4).convert("RGB")
    faded.paste(_RED, mask=mask)
    return faded


def _contrast(picture: Image.Image) -> Image.Image:
    grey = picture.convert("L")
    lightest, darkest = grey.filter(ImageFilter.MaxFilter), grey.filter(ImageFilter.MinFilter)
    return ImageChops.subtract(lightest, darkest)
