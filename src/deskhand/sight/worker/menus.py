"""Tells a menu bar's titles, and the entries of a popup."""

import re
import statistics
from collections.abc import Sequence

from deskhand.sight.worker import glyphs
from deskhand.sight.worker.controls import enabling, seen
from deskhand.sight.worker.ink import Ink
from deskhand.sight.worker.phrases import Phrase, around, lines_of
from deskhand.sight.worker.surfaces import part
from deskhand.sight.worker.writing import Writing
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_LOWEST_BAR, _FARTHEST_TITLE = 36, 28
_THINNEST_BAR = 6
_MARK = re.compile(r"^[•●✓✔√] *")
_USUAL_TITLE = re.compile(r"File|Edit|View|Help|Datei|Fichier|Archivo")
_SHORTCUT = re.compile(r"(?i)\s+((?:ctrl|control|alt|shift|meta)\s?[+-].*|F\d+)$")


def bar_of(
    phrases: Sequence[Phrase], window: Rect, usual_contrast: int
) -> tuple[Node, list[Phrase]] | None:
    """The menu bar that is the first line of a window, and its titles' phrases."""
    line = next(iter(lines_of(p for p in phrases if p.box.bottom <= _LOWEST_BAR)), [])
    if not line or line[0].box.x > _FARTHEST_TITLE:
        return None
    if any(p.toggle or p.text.endswith(":") or not p.text[0].isalpha() for p in line):
        return None
    # The title of an open menu has a box of its own.
    bar = max(
        (
            s
            for p in line
            for s in (p.holder, p.holder.parent)
            if s and s.box.height <= _LOWEST_BAR + 4
        ),
        key=lambda s: s.box.width,
        default=line[0].holder,
    )
    band = bar.box
    has_band = band.width > window.width * 0.9 and band.height <= _LOWEST_BAR + 4
    is_usual = _USUAL_TITLE.fullmatch(line[0].text.split()[0]) and line[0].box.y < 16
    is_short = all(len(phrase.text.split()) <= 2 for phrase in line)
    if not (is_usual or (has_band and is_short and (len(line) > 2 or bar.relief > 0))):
        return None
    titles = tuple(
        seen(
            Role.MENU_ITEM,
            word.box.grown(4, 4, 3, 3),
            word,
            states=[State.EXPANDABLE, *enabling(word, usual_contrast)],
        )
        for phrase in line
        for word in _titles_in(phrase)
    )
    return seen(Role.MENU_BAR, around(line).grown(4, 4, 3, 3))._replace(children=titles), line


def menu_of(writing: Writing, ink: Ink, popup: Rect, usual_contrast: int) -> Node:
    entries = []
    for line in lines_of(writing.phrases):
        level = around(line)
        beside = [d for d in writing.drawings if d.box.level_with(level)]
        marks = [p for p in line if len(p.text) == 1 and len(line) > 1]
        words = [phrase for phrase in line if phrase not in marks] or line
        last = (mark.box for mark in (*beside, *marks) if mark.box.x > popup.right - 28)
        opens = any(glyphs.points_right(part(ink.mask, box)) for box in last)
        states = [*enabling(words[0], usual_contrast), *[State.EXPANDABLE] * opens]
        if toggle := words[0].toggle:
            states += filter(None, [State.CHECKABLE, toggle[1].state])
        entry = seen(Role.MENU_ITEM, words[0].box.grown(2, 2, 2, 2), words[0], states=states)
        name = _SHORTCUT.sub("", entry.name)
        shortcut = " ".join([entry.name.removeprefix(name), *(p.text for p in words[1:])]).strip()
        entries.append(entry._replace(name=_MARK.sub("", name), shortcut=shortcut))
    menu = seen(Role.MENU, popup, states=[State.POPUP])._replace(children=tuple(entries))
    return menu.adding(State.CLIPPED) if _has_a_scroll_bar(popup, writing.phrases) else menu


def _has_a_scroll_bar(popup: Rect, phrases: Sequence[Phrase]) -> bool:
    """Whether what a popup's entries are drawn on leaves room for one at the right."""
    paper = statistics.mode([phrase.holder.box for phrase in phrases] or [popup])
    return (popup.right - paper.right) - (paper.x - popup.x) >= _THINNEST_BAR


def _titles_in(phrase: Phrase) -> list[Phrase]:
    """A phrase cut at the gaps that are wider than a space, if it is several titles."""
    words: list[Rect] = []
    for blot in phrase.blots:
        if words and blot.x - words[-1].right < phrase.box.height * 0.62:
            words[-1] = words[-1].union(blot)
        else:
            words.append(blot)
    texts = phrase.text.split()
    if len(texts) != len(words):
        return [phrase]
    return [
        Phrase(
            box,
            phrase.on,
            text=text,
            doubts=(text,) * (text in phrase.doubts),
            contrast=phrase.contrast,
        )
        for box, text in zip(words, texts, strict=True)
    ]
