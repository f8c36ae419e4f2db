"""Finds rows and columns: a grid of ruled cells, or lines whose phrases stand in columns."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from deskhand.sight.worker.controls import TALLEST_CONTROL, seen
from deskhand.sight.worker.phrases import SMALLEST_LINE, Phrase, around, lines_of
from deskhand.sight.worker.surfaces import Surface, distance
from deskhand.tree.geometry import Rect
from deskhand.tree.lookalikes import UNREAD_DIGIT
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.titles import starts_with_titles, with_titles

_RULE = 5
"""The widest gap between two cells, with the cursor's frame in it."""
_ALIGNED = 3
_SPACE_AND_MARGIN = 0.8
_FAINT, _STRIPE = 24, 35
Cell = tuple[Rect, list[Phrase]]


def grids(boxes: Sequence[Surface]) -> Iterator[list[list[Surface]]]:
    """The rows of each table of ruled cells."""
    cells = [s for s in boxes if s.box.height <= TALLEST_CONTROL and s.relief >= 0]
    tables: list[list[list[Surface]]] = []
    for row in (row for row in side_by_side(cells) if len(row) > 1):
        if table := next((table for table in tables if _is_under(table[-1], row)), None):
            table.append(row)
        else:
            tables.append([row])
    for rows in tables:
        body = [cell for row in rows[1:] for cell in row]
        # The keys of a keypad are in rows and columns too.
        if len(rows) > 1 and sum(not c.relief and c.border <= 2 for c in body) * 2 > len(body):
            yield rows


def side_by_side(boxes: Sequence[Surface]) -> list[list[Surface]]:
    """The runs of boxes of one height that have only a rule between them, from the top."""
    rows: list[list[Surface]] = []
    ends: dict[int, list[list[Surface]]] = defaultdict(list)
    for cell in sorted(boxes, key=lambda cell: cell.box.x):
        near = (row for x in range(cell.box.x - _RULE, cell.box.x + 1) for row in ends[x])
        if row := next((r for r in near if _are_level(r[-1].box, cell.box)), None):
            ends[row[-1].box.right].remove(row)
            row.append(cell)
        else:
            rows.append(row := [cell])
        ends[cell.box.right].append(row)
    return sorted(rows, key=lambda row: row[0].box.y)


def columns_of(lines: Sequence[Sequence[Phrase]]) -> list[range]:
    """The spans that some phrases lie in, with clear gutters between them."""
    spans: list[range] = []
    for box in sorted(phrase.box for line in lines for phrase in line):
        if spans and box.x <= spans[-1].stop + box.height // 2:
            spans[-1] = range(spans[-1].start, max(spans[-1].stop, box.right))
        else:
            spans.append(range(box.x, box.right))
    return spans


def aligned_runs(lines: Sequence[list[Phrase]]) -> Iterator[list[list[Phrase]]]:
    """The runs of three lines or more that have three columns or more, on a plain background.

    Each takes in the lines next to it that keep to its columns, as titles or with empty cells.
    """
    taken = start = 0
    while start < len(lines):
        stop = start + 1
        while _is_plain(lines[start], 3) and stop < len(lines):
            if not (_is_plain(lines[stop], 3) and _continues(lines[stop - 1], lines[stop])):
                break
            stop += 1
        if stop - start > 2 and not _are_figures_over_captions(lines[start:stop]):
            columns, pitch = columns_of(lines[start:stop]), _step(*lines[start : start + 2]) * 1.4
            while start > taken and _keeps_to(columns, lines[start - 1]):
                if _step(lines[start - 1], lines[start]) > pitch:
                    break
                start -= 1
            while stop < len(lines) and _keeps_to(columns, lines[stop]):
                if _step(lines[stop - 1], lines[stop]) > pitch:
                    break
                stop += 1
            taken = stop
            yield list(lines[start:stop])
        start = stop


def _are_figures_over_captions(lines: Sequence[Sequence[Phrase]]) -> bool:
    """Whether lines of figures take turns with lines of words, as on a dashboard's cards."""
    kinds = [{any(map(str.isdigit, phrase.text)) for phrase in line} for line in lines]
    take_turns = all(one != other for one, other in itertools.pairwise(kinds))
    return take_turns and all(len(kind) == 1 for kind in kinds)


def table_of(
    lines: Sequence[Sequence[Phrase]],
    columns: Sequence[range],
    box: Rect,
    titles: Sequence[Cell] = (),
) -> Node:
    """A table of some lines. A phrase is in the column in which it begins."""
    rows = [_row(titles, is_titles=True)] if titles else []
    for line in lines:
        level = around(line)
        cells: list[Cell] = [(level._replace(x=c.start, width=len(c)), []) for c in columns]
        for phrase in line:
            first = max(sum(c.start <= phrase.box.x for c in columns) - 1, 0)
            cells[first][1].append(phrase)
            # Two cells whose texts nearly touch have been read as one.
            for later in (
                n for n, c in enumerate(columns) if n > first and c.start + _RULE < phrase.box.right
            ):
                phrase.doubts = tuple(phrase.text.split())
                cells[later][1].append(replace(phrase, text=UNREAD_DIGIT, doubts=(UNREAD_DIGIT,)))
        rows.append(_row(cells, has_edges=bool(titles)).adding(*selection(line[0])))
    table = seen(Role.TABLE, box)._replace(children=tuple(rows))
    return with_titles(table) if starts_with_titles(table) else table


def with_row_buttons(table: Node, controls: Sequence[Node]) -> tuple[Node, list[Node]]:
    """A table in whose rows are the buttons that are repeated beside them, and the others."""
    rows, beside = list(table.children), defaultdict(list)
    for button, (place, row) in itertools.product(controls, enumerate(rows)):
        assert row.bounds
        box = button.bounds
        if button.role is Role.BUTTON and box and box.x > row.bounds.x:
            if abs(box.centre.y - row.bounds.centre.y) <= _RULE:
                beside[box.x, button.name].append((place, button))
    own = [pair for column in sorted(beside) if len(beside[column]) > 1 for pair in beside[column]]
    for place, button in own:
        rows[place] = _holding(rows[place], (*rows[place].children, button))
    taken = {button.bounds for _, button in own}
    return _holding(table, tuple(rows)), [c for c in controls if c.bounds not in taken]


def _holding(node: Node, children: tuple[Node, ...]) -> Node:
    first, *others = filter(None, (part.bounds for part in (node, *children)))
    return node._replace(children=children, bounds=first.union(*others))


def selection(phrase: Phrase) -> list[State]:
    """The states of the row that a phrase is in. There are none where its colour does not tell."""
    (red, green, blue), apart = phrase.on.colour, distance(phrase.on.colour, phrase.holder.colour)
    if apart <= _FAINT:
        return [State.SELECTABLE]
    # Apps mark rows with red, yellow or green, and may have darker stripes.
    is_mark = max(red, green) > blue + _FAINT
    is_stripe = apart <= _STRIPE and max(red, green, blue) - min(red, green, blue) < _RULE
    return [] if is_mark or is_stripe else [State.SELECTABLE, State.SELECTED]


def _is_plain(line: list[Phrase], fewest: int) -> bool:
    """Whether a line has that many phrases, and none is the label of a control."""
    return len(line) >= fewest and not any(p.toggle or p.text.endswith(":") for p in line)


def _step(above: list[Phrase], line: list[Phrase]) -> int:
    return around(line).centre.y - around(above).centre.y


def _keeps_to(columns: Sequence[range], line: list[Phrase]) -> bool:
    """Whether each of a line's phrases lies over one column, and over no other phrase's."""
    over = [[c for c in columns if c.start < p.box.right and p.box.x < c.stop] for p in line]
    is_apart = all(len(own) == 1 for own in over) and len({own[0] for own in over}) == len(line)
    return _is_plain(line, 2) and is_apart


def _continues(last: list[Phrase], line: list[Phrase]) -> bool:
    gap = line[0].box.y - last[0].box.bottom
    if len(line) != len(last) or gap > max(last[0].box.height, SMALLEST_LINE) * 3:
        return False
    return all(
        min(abs(a.x - b.x), abs(a.right - b.right), abs(a.centre.x - b.centre.x)) <= _ALIGNED
        for a, b in ((one.box, other.box) for one, other in zip(last, line, strict=True))
    )


def _are_level(one: Rect, other: Rect) -> bool:
    return abs(one.y - other.y) <= _ALIGNED and abs(one.bottom - other.bottom) <= _ALIGNED


def _is_under(above: Sequence[Surface], row: Sequence[Surface]) -> bool:
    if not 0 <= row[0].box.y - above[0].box.bottom <= _RULE + 1:
        return False
    shared = sum(any(abs(a.box.x - b.box.x) <= _ALIGNED for a in above) for b in row)
    return shared > 1 and shared * 2 >= len(row)


def has_titles(rows: Sequence[Sequence[Surface]]) -> bool:
    return distance(rows[0][-1].colour, rows[-1][-1].colour) > 3 or rows[0][-1].relief > 0


def titles_over(row: Sequence[Surface], top: int, phrases: Iterable[Phrase]) -> list[Cell]:
    """The titles that stand over most of a grid's columns, on another colour than its cells'."""
    height = row[0].box.height
    over = [
        p for p in phrases if 0 <= top - p.box.bottom <= height and p.on.colour != row[-1].colour
    ]
    boxes = [cell.box._replace(y=top - height) for cell in row]
    titles = [
        (box, [p for p in over if box.x <= p.box.x and p.box.right <= box.right]) for box in boxes
    ]
    return titles if sum(bool(own) for _, own in titles) * 3 >= len(row) * 2 else []


def lines_under(strip: Rect, phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """The lines that follow one another on paper under a strip, if most have several phrases."""
    under = (p for p in phrases if p.box.y >= strip.bottom and strip.x <= p.box.x < strip.right)
    lines, bottom = [], strip.bottom
    for line in lines_of(under):
        if around(line).y - bottom > strip.height or any(p.toggle for p in line[1:]):
            break
        lines.append(line)
        bottom = around(line).bottom
    on_paper = sum(len(line) > 1 and line[-1].on.brightness > 225 for line in lines)
    return lines if on_paper * 2 > len(lines) else []


def grid(
    rows: Sequence[list[Surface]], held: Mapping[Surface, list[Phrase]], titles: Sequence[Cell]
) -> Node:
    widest, nodes = max(rows, key=len), [_row(titles, is_titles=True)] if titles else []
    for row in rows:
        cells = [(cell.box, sorted(held.get(cell, []), key=lambda p: p.box.x)) for cell in row]
        skipped = sum(cell.box.right <= row[0].box.x for cell in widest)
        nodes.append(_row(cells, is_titles=row is rows[0] and has_titles(rows), start=skipped))
    first, *others = (node.bounds for node in nodes if node.bounds)
    return seen(Role.TABLE, first.union(*others))._replace(children=tuple(nodes))


def is_titled(view: Node) -> bool:
    """Whether a view is a table with a row of titles."""
    return any(State.HEADER in cell.states for row in view.children[:1] for cell in row.children)


def fitted(node: Node, phrases: Sequence[Phrase], room: Rect) -> Node:
    """A cell or an item, marked as cut if its text leaves no room for a space and a letter."""
    if not phrases:
        return node
    text = around(phrases)
    height = max(text.height, SMALLEST_LINE)
    # A text with room to its left, beyond that of an icon, is only aligned to the right.
    has_room = text.x - room.x > height * (2.5 if phrases[0].icon else 1)
    is_cut = room.right - text.right < height * _SPACE_AND_MARGIN and not has_room
    return node.adding(State.CLIPPED) if is_cut else node


def _row(
    cells: Sequence[Cell], *, is_titles: bool = False, has_edges: bool = True, start: int = 0
) -> Node:
    def cell(column: int, box: Rect, phrases: list[Phrase]) -> Node:
        node = seen(Role.TABLE_CELL, box, *phrases)._replace(column=column)
        if is_titles:
            return node.adding(State.HEADER)
        return fitted(node, phrases, box) if has_edges else node

    children = tuple(cell(column, *pair) for column, pair in enumerate(cells, start))
    return seen(Role.TABLE_ROW, cells[0][0].union(*(box for box, _ in cells)))._replace(
        children=children
    )
