"""Tells the controls of one line by their boxes: buttons, fields, drop-downs and toggles."""

from collections.abc import Sequence

import numpy as np

from deskhand.sight.worker import glyphs
from deskhand.sight.worker.phrases import Phrase, around, lines_of
from deskhand.sight.worker.surfaces import Scene, Surface, distance, part
from deskhand.tree.geometry import Rect
from deskhand.tree.lookalikes import UNREAD_DIGIT
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

TALLEST_CONTROL = 46
NARROWEST_FIELD = 26
_ARROWS, _COLOURED, _WIDEST_RING = 26, 60, 4
# As shares of the contrast that most of a window's text has.
_GREYED, _HINT, _VIVID = 0.5, 0.62, 0.72


def seen(role: Role, box: Rect, *phrases: Phrase, states: Sequence[State] = ()) -> Node:
    """A node that is named by some phrases."""
    name = " ".join(phrase.text for phrase in phrases)
    doubts = tuple(word for phrase in phrases for word in phrase.doubts)
    return Node("", role, name, states=frozenset({State.SEEN, *states}), bounds=box, doubts=doubts)


def enabling(phrase: Phrase, usual_contrast: int) -> list[State]:
    """What the colour of its text says of a control: greyed, vivid, or neither."""
    share = phrase.contrast / usual_contrast
    if share >= _VIVID:
        return []
    is_on_colour = max(phrase.on.colour) - min(phrase.on.colour) > _COLOURED
    return [State.DISABLED if share <= _GREYED and not is_on_colour else State.MAY_BE_DISABLED]


def text_or_toggle(phrase: Phrase, usual_contrast: int) -> Node:
    if not phrase.toggle:
        # A toolkit's label is as high as its font, and not only as its letters.
        return seen(Role.STATIC_TEXT, phrase.box.grown(1, 1, 3, 3), phrase)
    box, (role, state, _) = phrase.toggle
    states = [State.CHECKABLE, *enabling(phrase, usual_contrast), *filter(None, [state])]
    return seen(role, box.union(phrase.box), phrase, states=states)


def may_hold_text(surface: Surface) -> bool:
    """Whether a box is drawn as one to write in: sunken, or framed and plainer than around it."""
    parent = surface.parent
    if not surface.is_box or surface.relief > 0 or surface.box.width < NARROWEST_FIELD:
        return False
    if max(surface.colour) - min(surface.colour) > _COLOURED:
        # An app may tint a field, as it does one that is wrong.
        return surface.relief < 0 and surface.brightness > 170
    if not parent:
        return bool(surface.relief) or surface.brightness > 248
    lighter = surface.brightness - parent.brightness
    if surface.relief or parent.brightness < 100:
        return lighter > -12 or parent.brightness < 100
    is_paper = surface.brightness > 232
    return (lighter > 2 and is_paper) or (
        lighter > -2 and surface.brightness > 248 and surface.border > 0
    )


class Controls:
    """Makes a node of each box that is one line high and is drawn as a control."""

    def __init__(self, scene: Scene, drawings: Sequence[Phrase], usual_contrast: int) -> None:
        self._scene = scene
        self._drawings = drawings
        self._usual_contrast = usual_contrast

    def node_of(self, surface: Surface, phrases: list[Phrase], has_caret: bool) -> Node | None:
        box, lines = surface.box, lines_of(phrases)
        # A toggle that has the focus has a frame around it.
        if len(lines) > 2 or any(phrase.toggle for phrase in phrases):
            return None
        is_centred = bool(phrases) and _is_centred(phrases, box)
        is_framed = surface.border > 0 or (
            surface.parent is not None and distance(surface.colour, surface.parent.colour) > 8
        )
        is_field = may_hold_text(surface) and len(lines) < 2 and box.height <= TALLEST_CONTROL
        is_field &= has_caret or bool(surface.relief) or not is_centred
        arrows = self._arrows(surface, phrases) if is_framed and len(lines) < 2 else None
        if arrows and (phrases or is_field):
            role, arrows_box = arrows
            node = self._field(
                role, surface, phrases, is_editable=is_field and surface.brightness > 232
            )
            return node._replace(bounds=box.union(arrows_box))
        if is_field and (phrases or box.width >= box.height * 1.6):
            return self._field(Role.TEXT_FIELD, surface, phrases, is_editable=True)
        is_snug = (
            box.height <= max(around(phrases).height * 4, TALLEST_CONTROL) if phrases else False
        )
        is_raised = surface.relief > 0 and len(phrases) == 1 and box.width < 240
        if is_framed and is_snug and (is_centred or is_raised) and all(len(n) == 1 for n in lines):
            words = [line[0] for line in lines]
            return seen(Role.BUTTON, box, *words, states=enabling(words[0], self._usual_contrast))
        icons = [d for d in self._drawings if d.holder is surface and min(d.box[2:]) >= 9]
        if surface.border and not phrases and icons and 18 <= min(box[2:]) <= max(box[2:]) <= 48:
            return seen(Role.BUTTON, box, states=[State.MAY_BE_DISABLED])
        return None

    def _field(
        self, role: Role, surface: Surface, phrases: list[Phrase], *, is_editable: bool
    ) -> Node:
        phrases = sorted(phrases, key=lambda phrase: phrase.box.x)
        node = seen(role, surface.box, *phrases, states=[State.FOCUSABLE])
        states = [State.EDITABLE] if is_editable or role is Role.SPIN_BUTTON else []
        states += [State.EXPANDABLE] if role is Role.COMBO_BOX else []
        states += [] if surface.brightness > 248 else [State.MAY_BE_DISABLED]
        text = node.name
        if phrases and all(phrase.is_bullets for phrase in phrases):
            states.append(State.SECRET)
        if phrases and _may_be_cut(around(phrases), surface.box):
            states.append(State.CLIPPED)
        # Grey words are a hint in an empty field, or the value of a disabled one.
        is_grey = bool(phrases) and _is_greyer(phrases[0], self._usual_contrast)
        doubts = tuple(text.split()) if is_grey else node.doubts
        doubts += (UNREAD_DIGIT,) if not phrases and self._may_be_a_trough(surface.box) else ()
        return node._replace(name="", value=text, doubts=doubts).adding(*states)

    def _may_be_a_trough(self, box: Rect) -> bool:
        """Whether a colour lies at the start of an empty box, as on a progress bar."""
        line = Rect(box.x - _WIDEST_RING * 3, box.centre.y, _WIDEST_RING * 6, 1)
        rgb = part(self._scene.rgb, line.overlap(self._scene.box) or box)
        around_it = part(self._scene.rgb, Rect(box.x, max(box.y - _WIDEST_RING * 2, 0), 1, 1))
        is_coloured = (np.ptp(rgb, axis=2) > _COLOURED / 2) & (rgb != around_it).any(axis=2)
        return bool(is_coloured.sum() > _WIDEST_RING)

    def _arrows(self, surface: Surface, phrases: list[Phrase]) -> tuple[Role, Rect] | None:
        """The arrow or bar of a drop-down, or the two of a spin button, at a box's right end."""
        box, rgb = surface.box, self._scene.rgb
        if box.width < box.height * 1.2:
            return None
        marks = (d.box for d in self._drawings if d.holder is surface and surface.relief > 0)
        if any(box.right - m.right < _ARROWS and glyphs.is_bar(part(rgb, m)) for m in marks):
            return Role.COMBO_BOX, box
        start = max([box.right - _ARROWS, *(phrase.box.right for phrase in phrases)])
        end = Rect(start, box.y - 2, box.right + _ARROWS - 6 - start, box.height + 4)
        if start >= self._scene.box.right:
            return None
        end = end.overlap(self._scene.box) or end
        down, has_up = glyphs.arrows_in(part(rgb, end))
        if not down:
            return None
        is_number = all(not any(map(str.isalpha, phrase.text)) for phrase in phrases)
        role = Role.SPIN_BUTTON if has_up and is_number else Role.COMBO_BOX
        return role, box._replace(x=end.x + down[0].x - 3, width=down[0].width + 6)


def _is_greyer(phrase: Phrase, usual_contrast: int) -> bool:
    return bool(enabling(phrase, usual_contrast)) and phrase.contrast <= usual_contrast * _HINT


def _is_centred(phrases: Sequence[Phrase], box: Rect) -> bool:
    text = around(phrases)
    whole = text.union(*(phrase.icon for phrase in phrases if phrase.icon))
    left, right = whole.x - box.x, box.right - whole.right
    return abs(left - right) <= max(4, min(left, right) * 0.25) and min(left, right) >= 3


def _may_be_cut(text: Rect, field: Rect) -> bool:
    """Whether a text fills its field, which may then have scrolled."""
    return field.width - text.width < max(text.height * 1.5, 14)
