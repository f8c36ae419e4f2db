"""Turns a scene into nodes: it reads the phrases, and gives each to what it is a part of."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from deskhand.drivers.base import Subwindow
from deskhand.drivers.shaping import in_screen_order
from deskhand.sight.request import Subject
from deskhand.sight.worker import menus, overflow, panes, tables
from deskhand.sight.worker.controls import (
    TALLEST_CONTROL,
    Controls,
    may_hold_text,
    seen,
    text_or_toggle,
)
from deskhand.sight.worker.ink import Ink
from deskhand.sight.worker.phrases import SPECK, Phrase, around, lines_of
from deskhand.sight.worker.scroll_bars import bars_of, lone_bars
from deskhand.sight.worker.second_reading import overlooked
from deskhand.sight.worker.surfaces import Scene, Surface, distance, part
from deskhand.sight.worker.transcriber import Transcriber
from deskhand.sight.worker.writing import Writing, writing_in
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CONTROLS, Role

_NARROWEST_PANE, _MARGIN = 60, 48
_SMALLEST_ICON, _SMALLEST_PICTURE = 7, 72


def group_of(scene: Scene, transcriber: Transcriber) -> Node:
    """A group of the nodes in a scene. Its states are for the element that is to hold them."""
    if scene.is_second:
        is_image = scene.subject is Subject.IMAGE
        first = Writing([], []) if is_image else _Layout(scene, transcriber).writing
        return Node(
            "", Role.GROUP, children=tuple(overlooked(scene, first, transcriber.recogniser))
        )
    return _Layout(scene, transcriber).group()


def _group(*nodes: Node) -> Node:
    return Node("", Role.GROUP, children=tuple(in_screen_order(list(nodes))))


class _Layout:
    def __init__(self, scene: Scene, transcriber: Transcriber) -> None:
        self._scene, self._ink = scene, Ink(scene)
        self._boxes = [s for s in scene.surfaces if s.is_box and not self._is_told(s.box)]
        titles = {
            s for row in self._in_rows() for s in row if s.parent and _are_titles(row, s.parent.box)
        }
        self._join_highlights(titles)
        self._strips = self._in_rows()
        holders = {s.parent for s in self._boxes if not (s.whole or s in titles)}
        self._leaves = [s for s in self._boxes if s not in holders and not s.whole]
        writable = [s for s in self._leaves if may_hold_text(s) and s.box.height >= 14]
        is_form = scene.subject in {Subject.WINDOW, Subject.REGION}
        self._with_caret = {s: c for s in writable if is_form and (c := self._ink.take_caret(s))}
        if scene.subject is Subject.TERMINAL:
            self._ink.take_cursor()
        self._bars = {s: bars for s in self._boxes if is_form and (bars := bars_of(scene, s))}
        places = [bar.box for bars in self._bars.values() for bar in bars]
        for place in places:
            part(self._ink.mask, place)[:] = 0
        lone = lone_bars(scene, self._leaves) if is_form else []
        self._lone_bars = [b for b in lone if not any(map(b.overlap, (*places, *scene.told)))]
        columns = {
            pane: [cell.box.x for cell in row]
            for row in self._strips
            for pane in self._leaves
            if _are_titles(row, pane.box)
        }
        self.writing = writing_in(scene, self._ink, transcriber, columns)
        for phrase in self.writing.phrases:
            caret = self._with_caret.get(phrase.holder)
            if caret and phrase.box.grown(-2, -2, 0, 0).overlap(caret):
                phrase.doubts += phrase.words_at(caret.x)
        self._loose = dict.fromkeys(self.writing.phrases)
        """The phrases that no node has taken yet."""
        contrasts = [phrase.contrast for phrase in self.writing.phrases]
        self._contrast = max(int(np.percentile(contrasts or [0], 80)), 150)

    def group(self) -> Node:
        scene, phrases = self._scene, self.writing.phrases
        match scene.subject:
            case Subject.CAPTION:
                in_order = (phrase for line in lines_of(phrases) for phrase in line)
                return _group(seen(Role.STATIC_TEXT, scene.box, *in_order))
            case Subject.POPUP:
                return _group(menus.menu_of(self.writing, self._ink, scene.box, self._contrast))
            case Subject.TERMINAL:
                return _group(panes.terminal(scene.box, phrases))
            case _:
                return self._form()

    def _form(self) -> Node:
        """The group of the nodes of a window, or of a part of one."""
        bar, icons = list(self._menu_bar()), list(self._icon_views())
        grids, boxed, titled = list(self._grids()), list(self._panes()), list(self._titled_tables())
        known = (*bar, *icons, *grids, *boxed, *titled)
        open_ended = overflow.open_ended(self._scene, self.writing, known)
        with_own_end = functools.partial(overflow.with_own_end, phrases=self.writing.phrases)
        views = (
            *(with_own_end(view, is_wrapped=True) for view in icons),
            *(overflow.with_outer_end(grid, open_ended) for grid in grids),
            *(
                with_own_end(view, is_wrapped=view.role is Role.TEXT_AREA or tables.is_titled(view))
                for view in boxed
            ),
            *titled,
        )
        group = _group(*bar, *map(self._with_bars, views), *self._rest(open_ended))
        group = group.adding(State.LAYERED) if _has_a_layer(self._scene.subwindows) else group
        group = group.adding(State.HAS_ICONS) if self._has_icons(group) else group
        if open_ended and len(self._scene.subwindows) <= 1:
            group = group.adding(State.ONE_PIECE)
        return group.adding(State.MAY_SCROLL) if open_ended else group

    def _has_icons(self, group: Node) -> bool:
        """Whether an icon is drawn that is no part of a control. It may be a button itself."""
        boxes = [drawing.box for drawing in self.writing.drawings if not drawing.toggle]
        boxes += (p.icon for p in self.writing.phrases if p.icon and not p.toggle)
        taken = [node.bounds for node in group.walk() if node.role in CONTROLS and node.bounds]
        icons = (box for box in boxes if min(box[2:]) >= _SMALLEST_ICON)
        return any(not any(own.holds(icon.centre) for own in taken) for icon in icons)

    def _rest(self, open_ended: list[Rect]) -> Iterator[Node]:
        """The nodes of all that no menu bar, list or boxed table has taken."""
        yield from self._scrolled_forms()
        controls = list(self._controls())
        for table in self._tables():
            table, controls = tables.with_row_buttons(table, controls)
            yield overflow.with_outer_end(table, open_ended)
        yield from controls
        yield from (text_or_toggle(phrase, self._contrast) for phrase in self._loose)
        yield from self._unread()

    def _is_told(self, box: Rect) -> bool:
        return any(
            (both := box.overlap(told)) and both.area * 2 > box.area for told in self._scene.told
        )

    def _in_rows(self) -> list[list[Surface]]:
        low = [s for s in self._boxes if s.box.height <= TALLEST_CONTROL and not s.whole]
        return [row for row in tables.side_by_side(low) if len(row) > 1]

    def _join_highlights(self, titles: set[Surface]) -> None:
        """Make a selection, which has no border and lies in a field or a list, a part of that."""
        for surface in (surface for surface in self._boxes if surface not in titles):
            parent, box = surface.parent, surface.box
            if parent and not surface.border and box.height <= TALLEST_CONTROL:
                is_wide = box.width > parent.box.width * 0.8
                is_framed = parent.border and parent.box.height < self._scene.box.height * 0.9
                if may_hold_text(parent) and (
                    is_framed or surface.is_snug or (is_wide and parent.parent)
                ):
                    for piece in (surface, *surface.parts):
                        piece.whole = parent

    def _held(self) -> dict[Surface, list[Phrase]]:
        held = defaultdict(list)
        for phrase in self._loose:
            held[phrase.holder].append(phrase)
        return held

    def _take(self, phrases: Iterable[Phrase], surfaces: Iterable[Surface] = ()) -> None:
        for phrase in phrases:
            self._loose.pop(phrase, None)
        used = set(surfaces)
        self._leaves = [surface for surface in self._leaves if surface not in used]

    def _menu_bar(self) -> Iterator[Node]:
        if self._scene.subject is Subject.WINDOW:
            if found := menus.bar_of(self.writing.phrases, self._scene.box, self._contrast):
                self._take(found[1])
                yield found[0]

    def _icon_views(self) -> Iterator[Node]:
        for pane in (s for s in self._held() if min(s.box[2:]) > _NARROWEST_PANE * 2):
            # A name that is selected is on a surface of its own.
            on = (
                p
                for p in self._loose
                if p.holder is pane or p.holder.box.height <= TALLEST_CONTROL * 2
            )
            inside = [phrase for phrase in on if pane.box.overlap(phrase.box)]
            if found := panes.icon_view(self._scene, inside, pane):
                self._take(found[1], (s for s in self._leaves if pane.box.overlap(s.box)))
                self.writing.drawings[:] = (
                    d for d in self.writing.drawings if d.holder is not pane
                )
                yield found[0]

    def _grids(self) -> Iterator[Node]:
        held = self._held()
        for rows in tables.grids(self._leaves):
            cells = [cell for row in rows for cell in row]
            self._take((phrase for cell in cells for phrase in held[cell]), cells)
            titles = (
                []
                if tables.has_titles(rows)
                else tables.titles_over(max(rows, key=len), rows[0][0].box.y, self._loose)
            )
            self._take(phrase for _, phrases in titles for phrase in phrases)
            box = cells[0].box.union(*(cell.box for cell in cells))
            body = rows[1][-1].box.union(rows[-1][1].box, rows[-1][-1].box)
            # The rows' numbers and the titles' boxes are no buttons.
            self._take(
                (),
                (
                    s
                    for s in self._leaves
                    if box.grown(_MARGIN * 2, 0, _MARGIN, 0).overlap(s.box) == s.box
                ),
            )
            grid = tables.grid(rows, held, titles)
            yield panes.filled(grid) if self._may_go_on(body, cells[-1].box) else grid

    def _may_go_on(self, grid: Rect, cell: Rect) -> bool:
        """Whether a grid reaches the end of its view, below or to the right."""
        below = Rect(grid.x + 2, grid.bottom + 3, grid.width - 4, cell.height)
        beside = Rect(grid.right + 3, grid.y + 2, cell.height, grid.height - 4)
        for strip in (below, beside):
            numbers = part(self._scene.numbers, strip)
            if numbers.size < strip.area or np.ptp(numbers):
                return True
        return False

    def _panes(self) -> Iterator[Node]:
        held = self._held()
        for pane in list(self._leaves):
            box, phrases = pane.box, held[pane]
            lines = lines_of(phrase for phrase in phrases if phrase.box.height > SPECK)
            is_tall = box.height > TALLEST_CONTROL or len(lines) > 1
            is_all = box.area > self._scene.box.area * 0.9 and pane not in self._with_caret
            if not (is_tall and box.width >= _NARROWEST_PANE and may_hold_text(pane)) or is_all:
                continue
            if not phrases and any(d.holder is pane for d in self.writing.drawings):
                continue
            is_plain = pane.parent and distance(pane.colour, pane.parent.colour) < 6
            is_heading = len(phrases) == 1 and phrases[0].box.height > 20
            if is_heading or (is_plain and box.height <= TALLEST_CONTROL):
                continue
            over = next((row for row in self._strips if _are_titles(row, box)), [])
            titles = [(cell.box, held[cell]) for cell in over]
            caret = self._with_caret.get(pane)
            is_written = bool(caret) or any(
                box._replace(y=old.y) == old for old in self._scene.written
            )
            if node := panes.node_of(
                pane, phrases, titles, self._contrast, is_written=is_written, caret=caret
            ):
                self._take((p for s in (pane, *over) for p in held[s]), (pane, *over))
                yield node.adding(State.FOCUSED) if caret else node

    def _titled_tables(self) -> Iterator[Node]:
        """The tables under a strip of titles whose stripes and shaded columns are no one pane."""
        for strip in (row for row in self._strips if len(row) > 2 and set(row) <= {*self._leaves}):
            held, box = self._held(), strip[0].box.union(strip[-1].box)
            if all(held[cell] for cell in strip[:2]) and (
                lines := tables.lines_under(box, self._loose)
            ):
                inside = [phrase for line in lines for phrase in line]
                titles = [(cell.box, held[cell]) for cell in strip]
                box = box.union(around(inside))
                columns = [range(cell.box.x, cell.box.right) for cell in strip]
                self._take(
                    (*inside, *(p for _, own in titles for p in own)),
                    (s for s in self._leaves if s.box.overlap(box)),
                )
                yield panes.filled(tables.table_of(lines, columns, box, titles))

    def _with_bars(self, view: Node) -> Node:
        """A view, with what its scroll bars say. With none, a full one may have been scrolled."""
        assert view.bounds
        own = [s for s in self._bars if (both := s.box.overlap(view.bounds)) and both == s.box]
        bars = [bar for surface in own for bar in self._bars.pop(surface)]
        if upright := [bar for bar in bars if bar.is_upright]:
            view = view._replace(scrolled=not all(bar.is_at_start for bar in upright))
        return view.adding(State.CLIPPED) if bars else view

    def _scrolled_forms(self) -> Iterator[Node]:
        """A mark for each other place that has more to it than is in view."""
        for box in (*(bars[0].box for bars in self._bars.values()), *self._lone_bars):
            yield seen(Role.GROUP, box, states=[State.CLIPPED])

    def _controls(self) -> Iterator[Node]:
        held, controls = self._held(), Controls(self._scene, self.writing.drawings, self._contrast)
        for surface in self._leaves:
            has_caret = surface in self._with_caret
            if node := controls.node_of(surface, held[surface], has_caret):
                self._take(held[surface])
                yield node.adding(State.FOCUSED) if has_caret else node

    def _tables(self) -> Iterator[Node]:
        for phrases in self._held().values():
            for lines in tables.aligned_runs(lines_of(phrases)):
                inside = [phrase for line in lines for phrase in line]
                self._take(inside)
                yield tables.table_of(lines, tables.columns_of(lines), around(inside))

    def _unread(self) -> Iterator[Node]:
        """The pictures in which words may be drawn, and the marks that may be words themselves."""
        for drawing in self.writing.drawings:
            is_picture = min(drawing.box[2:]) >= _SMALLEST_PICTURE
            if is_picture or any(_goes_on_from(p, drawing) for p in self.writing.phrases):
                yield seen(Role.IMAGE, drawing.box, states=[State.OPAQUE])


def _has_a_layer(widgets: Sequence[Subwindow]) -> bool:
    """Whether a frame of several widgets lies over a sibling. Pages of one size are no layers."""
    frames = {widget.box for widget in widgets if len(widget.parts) > 1}
    return any(
        other != frame and other.overlap(frame)
        for widget in widgets
        for frame in frames.intersection(widget.parts)
        for other in widget.parts
    )


def _goes_on_from(phrase: Phrase, drawing: Phrase) -> bool:
    """Whether a drawing stands after a phrase as its next word would, on the same baseline."""
    line, box = phrase.box, drawing.box
    if drawing.toggle or drawing.holder is not phrase.holder:
        return False
    is_next = 0 <= box.x - line.right <= line.height * 5 and line.y - 2 <= box.y <= line.y + 3
    return is_next and any(abs(blot.bottom - box.bottom) <= 1 for blot in phrase.blots)


def _are_titles(row: list[Surface], pane: Rect) -> bool:
    first, last = row[0].box, row[-1].box
    is_over = 0 <= pane.y - first.bottom <= 4 or 0 <= first.y - pane.y <= 4
    is_as_wide = abs(last.right - pane.right) <= max(24, pane.width * 0.5)
    return is_over and is_as_wide and abs(first.x - pane.x) <= 4 and pane.height > first.height * 2
