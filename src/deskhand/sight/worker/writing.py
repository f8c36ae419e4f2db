"""Parts what is drawn into phrases, and into check boxes, arrows and icons."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from deskhand.sight.request import Subject
from deskhand.sight.worker import glyphs
from deskhand.sight.worker.ink import Ink
from deskhand.sight.worker.phrases import SPECK, TALLEST_LINE, Phrase, joined_up, typed_together
from deskhand.sight.worker.recogniser import Reading, Recogniser
from deskhand.sight.worker.surfaces import Pixels, Scene, Surface, part
from deskhand.sight.worker.transcriber import Transcriber, normalised
from deskhand.tree.geometry import Rect
from deskhand.tree.lookalikes import UNREAD_DIGIT
from deskhand.tree.roles import Role


class Writing(NamedTuple):
    """All that is drawn on a scene's surfaces."""

    phrases: list[Phrase]
    drawings: list[Phrase]
    """The blots that are no words. Some are toggles with no label."""


def writing_in(
    scene: Scene, ink: Ink, transcriber: Transcriber, columns: Mapping[Surface, Sequence[int]]
) -> Writing:
    """What is drawn in a scene. `columns` has where they begin in each table that has titles."""
    blots = [Phrase(box, on, [box]) for box in ink.blots() if (on := scene.surface_under(box))]
    for blot in blots:
        blot.column = bisect.bisect(columns.get(blot.holder, ()), blot.box.x)
    drawings = [blot for blot in blots if blot.box.height > TALLEST_LINE]
    squares = [blot for blot in blots if _is_square(blot.box) and blot not in drawings]
    for square in squares if scene.subject is not Subject.TERMINAL else ():
        mask, rgb = part(ink.mask, square.box), part(scene.rgb, square.box)
        found = glyphs.toggle(mask, rgb, square.on.colour)
        if found and not (_is_in_a_word(square.box, ink) or _is_in_line(square.box, blots, mask)):
            square.toggle = square.box, found
            drawings.append(square)
    _tell_icons_from_toggles(drawings)
    drawings = _without_lone_ring(drawings)
    apart = set(drawings)
    lines = joined_up(blot for blot in blots if blot not in apart)
    phrases = list(_without_icons(lines, ink, transcriber.recogniser, drawings))
    transcriber.transcribe(phrases, ink)
    drawings += [phrase for phrase in phrases if not phrase.text]
    phrases = typed_together([phrase for phrase in phrases if phrase.text])
    untied = [d for d in drawings if not _is_tied(d, phrases)]
    for last in (drawing for drawing in untied if drawing.toggle):
        _untie_row(last.box, phrases)
    return Writing(phrases, untied)


def _untie_row(box: Rect, phrases: Sequence[Phrase]) -> None:
    """A row that ends in a toggle has its labels before its toggles, and not after them."""
    before = (p for p in phrases if 0 <= box.x - p.box.right <= box.height * 2)
    if label := next((p for p in before if p.toggle and p.box.level_with(box)), None):
        assert label.toggle
        box, label.toggle = label.toggle[0], None
        _untie_row(box, phrases)


def _tell_icons_from_toggles(drawings: Sequence[Phrase]) -> None:
    """Many an icon is a filled square or disc. Only beside an empty one is it a toggle."""
    toggles = [drawing.toggle for drawing in drawings if drawing.toggle]
    empty = {(found.role, box.height) for box, found in toggles if not found.state}
    for drawing in drawings:
        if drawing.toggle and (found := drawing.toggle[1]).may_be_an_icon:
            sizes = range(drawing.box.height - 1, drawing.box.height + 2)
            if not any((found.role, size) in empty for size in sizes):
                drawing.toggle = None


def _without_lone_ring(drawings: list[Phrase]) -> list[Phrase]:
    """In some fonts a 0 is as round as a radio button, which never comes alone."""
    radios = [
        (d, d.toggle[1]) for d in drawings if d.toggle and d.toggle[1].role is Role.RADIO_BUTTON
    ]
    is_lone = len(radios) == 1 and not radios[0][1].state
    return [d for d in drawings if not (is_lone and d is radios[0][0])]


def _is_square(box: Rect) -> bool:
    return box.height >= 9 and 0.6 <= box.width / box.height <= 1.6


def _is_in_a_word(box: Rect, ink: Ink) -> bool:
    """Whether a blot is as near to others as a letter is, which may have a toggle's shape."""
    gap = max(box.height // 4, 2)
    before, after = box._replace(x=box.x - gap, width=gap), box._replace(x=box.right, width=gap)
    is_round = not part(ink.mask, box).all()
    return bool(part(ink.mask, after).any() and (gap > 3 or is_round)) or bool(
        is_round and part(ink.mask, before).any()
    )


def _is_in_line(box: Rect, blots: Sequence[Phrase], mask: Pixels) -> bool:
    """Whether a blot stands on one baseline with a close one of its height, as wide digits do."""
    # No digit is square, and a check box may be just as high as its label.
    near = box.grown(box.height, 3 if mask.all() else box.height // 2 - 1, 0, 0)
    others = (blot.box for blot in blots if blot.box != box and blot.box.overlap(near))
    return any(
        abs(o.bottom - box.bottom) <= 1
        and abs(o.y - box.y) <= (1 if o.x > box.x else box.height // 2 + 1)
        for o in others
    )


def _without_icons(
    lines: list[Phrase], ink: Ink, recogniser: Recogniser, drawings: list[Phrase]
) -> Iterator[Phrase]:
    """The lines, cut at each icon and arrow. Those are added to `drawings`."""
    suspects = {
        blot: line
        for line in lines
        for blot in line.blots
        if _is_square(blot) and blot.height >= 10 and _is_one_piece(part(ink.mask, blot))
        if _stands_apart(blot, line)
    }
    inks = [normalised(ink.strength(blot)) for blot in suspects]
    readings = recogniser.read(inks, has_words=False)
    icons = {
        blot
        for (blot, line), read in zip(suspects.items(), readings, strict=True)
        if not _is_letters(blot, line, read)
    }
    for line in lines:
        last = max(line.blots, key=lambda blot: blot.x)
        mask = part(ink.mask, last)
        is_arrow = glyphs.points_down(mask) and line.holder.box.right - last.right < 16
        is_arrow = is_arrow and last.width > last.height and _stands_apart(last, line)
        cuts = sorted(blot for blot in line.blots if blot in icons or (is_arrow and blot == last))
        drawings += (Phrase(blot, line.on, [blot]) for blot in cuts)
        pieces = defaultdict(list)
        for blot in line.blots:
            if not any(cut.x <= blot.centre.x < cut.right for cut in cuts):
                pieces[sum(cut.x < blot.x for cut in cuts)].append(blot)
        for blots in pieces.values():
            yield Phrase(blots[0].union(*blots), line.on, sorted(blots), column=line.column)


def _is_one_piece(mask: Pixels) -> bool:
    return bool(mask.any(axis=0).all())


def _stands_apart(blot: Rect, line: Phrase) -> bool:
    gap = max(3, line.box.height // 4)
    near = blot.grown(gap, gap, 0, 0)
    return not any(o != blot and o.height > SPECK and o.overlap(near) for o in line.blots)


def _is_letters(blot: Rect, line: Phrase, reading: Reading) -> bool:
    """Whether a blot that has an icon's shape is a short word, or a character of Chinese."""
    others = [other for other in line.blots if other != blot and other.height > SPECK]
    rest = others[0].union(*others) if others else blot
    is_in_line = blot.y >= rest.y - 1 and blot.bottom <= rest.bottom + 1
    # A short number that is hard to read must be doubted, and not left out.
    is_figures = any(c.isdigit() or c == UNREAD_DIGIT for c in reading.text)
    is_figures &= len(reading.text) > 1 or (is_in_line and reading.p >= 0.8)
    if is_figures and abs(blot.bottom - rest.bottom) <= 4 and blot.height <= rest.height + 4:
        return True
    if reading.text.isascii() and reading.p >= 0.9:
        return is_in_line or (len(reading.text) > 1 or blot.height <= rest.height + 4)
    return is_in_line and len(others) > 0 and (reading.p >= 0.9 or blot.x > rest.x)


def _is_tied(drawing: Phrase, phrases: Sequence[Phrase]) -> bool:
    """Tie a toggle or an icon to the phrase just after it. Says whether there is one."""
    box = drawing.box
    if not (_is_square(box) and box.height <= 32):
        return False
    after = (p for p in phrases if 0 <= p.box.x - box.right <= max(box.height * 1.3, 18))
    label = next((p for p in after if p.box.level_with(box) and p.holder is drawing.holder), None)
    if label:
        label.toggle, label.icon = drawing.toggle, box
    return bool(label)
