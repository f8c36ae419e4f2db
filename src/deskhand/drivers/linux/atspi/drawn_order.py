"""Puts elements in the order in which they are drawn, where an app lists them in another.

Qt lists a table's cells by its model, though a person has dragged a column. A browser lists by
the document, though a style has turned a list upside down.
"""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import EMBEDDED_OBJECT
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_FRAME, _SPARE = 4, 8
# Neighbours may share a border, and a tab may reach a little under the next.
_SHARED_EDGE = 2
_SAMPLED_LETTERS = 2000

_Placed = tuple[Rect, AtspiElement]


def order_table(table: AtspiElement) -> None:
    """Sort a Qt table's cells by their places, and number its columns as they are read."""
    rows: dict[int, Rect] = {}
    columns: dict[int, Rect] = {}
    for child in table.children:
        if not (child.cell and child.extents):
            return
        rows.setdefault(child.cell[0], child.extents)
        columns.setdefault(child.cell[1], child.extents)
    across = sorted(columns, key=lambda column: columns[column].x)
    table.is_mirrored = _reads_from_the_right(table, across, columns)
    if table.is_mirrored:
        across.reverse()
    places = table.drawn_columns = dict(zip(across, sorted(columns), strict=True))

    def place(child: AtspiElement) -> tuple[bool, int, int, int]:
        row, column = child.cell or (0, 0)
        # Only a table's rows can be dragged. A list may go down one column and then the next.
        return row >= 0, rows[row].y if table.role == "table" else 0, row, places[column]

    table.children.sort(key=place)
    if table.role == "table" and _is_scrolled_sideways(table, columns):
        table.marks.add(State.MAY_BE_FROZEN)
    if table.rows and table.role != "tree" and not _is_evenly_spaced(table, rows):
        table.marks.add(State.ROUGH_COUNT)
    if table.rows and table.role == "table" and _lacks_a_row(table, rows):
        # A row from far off has been dragged into view, so no row's number says where it is.
        table.outside += table.rows.total - sum(row >= 0 for row in rows)
        table.rows, table.scrolled = None, 1


def _reads_from_the_right(table: AtspiElement, across: list[int], columns: dict[int, Rect]) -> bool:
    if table.is_mirrored or len(across) < 2 or across != sorted(across, reverse=True):
        return table.is_mirrored
    if any(child.cell and child.cell[0] < 0 for child in table.children):
        return False
    # With no titles to tell, it is known by its script, or by the side at which it begins.
    end, frame = columns[across[-1]], table.extents
    return _is_written_from_the_right(table.children) or bool(
        frame and frame.right - end.right <= _FRAME
    )


def _is_scrolled_sideways(table: AtspiElement, columns: dict[int, Rect]) -> bool:
    boxes, body = [*columns.values(), *filter(None, table.far_columns.values())], table.body
    if table.is_mirrored:
        return bool(body and any(box.right > body.right + _FRAME for box in boxes))
    return bool(body and any(box.x < body.x - _FRAME for box in boxes))


def _is_evenly_spaced(table: AtspiElement, rows: dict[int, Rect]) -> bool:
    """Whether it is as high as all its rows would make it. Qt counts those that are hidden."""
    tops = sorted(box.y for row, box in rows.items() if row >= 0)
    pitch = min((below - above for above, below in itertools.pairwise(tops)), default=0)
    return bool(table.rows and abs(table.rows.total * pitch - table.rows_height) < pitch / 2)


def _lacks_a_row(table: AtspiElement, rows: dict[int, Rect]) -> bool:
    """Whether there is room for a row among those that were found in view."""
    boxes = sorted((box for row, box in rows.items() if row >= 0), key=lambda box: box.y)
    if not (boxes and (view := table.body) and table.rows):
        return False
    gaps = [boxes[0].y - view.y] if boxes[0].y < view.bottom else []
    gaps += (below.y - above.bottom for above, below in itertools.pairwise(boxes))
    if table.rows.stop == table.rows.total:
        gaps.append(view.bottom - boxes[-1].bottom - _SPARE)
    return max(gaps, default=0) >= min(box.height for box in boxes)


async def order_page(connection: AppConnection, page: AtspiElement) -> None:
    """Sort each run of like elements in a page by their places."""
    holders = [element for element in page.walk() if _may_reorder(element)]
    runs = [(holder, *run) for holder in holders for run in _runs(holder) if _is_odd(run[1])]
    asked = (holder.ref.call("Text", "GetDefaultAttributes") for holder, *_ in runs)
    ways = [(answer or {}).get("direction") for answer in await connection.ask(list(asked))]
    # Firefox does not tell of a direction, so the script has to.
    parts = (page, *(holder for holder, *_ in runs)) if None in ways else ()
    by_script = "rl" if any(_is_written_from_the_right(part.walk()) for part in parts) else "lr"
    for (holder, start, run), way in zip(runs, ways, strict=True):
        if drawn := _as_drawn(run, is_mirrored=(way or by_script) == "rl"):
            holder.children[start : start + len(run)] = drawn


def _may_reorder(holder: AtspiElement) -> bool:
    """Whether its children are all there, and are no parts of a text."""
    is_prose = holder.mixed_text.replace(EMBEDDED_OBJECT, "").strip() or "editable" in holder.states
    return len(holder.children) > 1 and not (holder.rows or is_prose)


def _runs(holder: AtspiElement) -> Iterable[tuple[int, list[_Placed]]]:
    """Each stretch of like children that have a box each, with the place of its first.

    A row's children are alike whatever their roles, and so are those that all go backwards.
    """
    boxes = [child.extents for child in holder.children if child.extents]
    is_turned = len(boxes) > 2 and (_goes_leftwards(boxes) or _goes_upwards(boxes))
    is_one = is_turned or holder.role == "table row"
    start = 0
    for role, group in itertools.groupby(holder.children, lambda child: is_one or child.role):
        like = list(group)
        run = [(child.extents, child) for child in like if child.extents and child.extents.area]
        if len(run) == len(like) > 1 and role != "static":
            yield start, run
        start += len(like)


def _goes_leftwards(boxes: Sequence[Rect]) -> bool:
    return all(b.level_with(a) and b.x < a.x for a, b in itertools.pairwise(boxes))


def _goes_upwards(boxes: Sequence[Rect]) -> bool:
    return all(b.bottom <= a.y + _SHARED_EDGE for a, b in itertools.pairwise(boxes))


def _as_drawn(run: list[_Placed], *, is_mirrored: bool) -> list[AtspiElement]:
    """A run line by line. Empty if it is in order already, or if its parts lie over each other."""
    if not _is_odd(run, is_mirrored=is_mirrored):
        return []
    lines: list[list[_Placed]] = []
    for box, element in sorted(run, key=lambda placed: placed[0].y):
        if not (lines and lines[-1][0][0].level_with(box)):
            lines.append([])
        lines[-1].append((box, element))
    drawn = [p for line in lines for p in sorted(line, key=lambda p: p[0].x, reverse=is_mirrored)]
    inner = [box.grown(*[-_SHARED_EDGE] * 4) for box, _ in drawn]
    if any(one.overlap(other) for one, other in itertools.pairwise(inner)):
        return []
    return [element for _, element in drawn]


def _is_odd(run: list[_Placed], *, is_mirrored: bool = False) -> bool:
    """Whether a run is listed in no order in which it could be read."""
    pairs = itertools.pairwise(box for box, _ in run)
    return not all(_may_follow(one, other, is_mirrored=is_mirrored) for one, other in pairs)


def _may_follow(one: Rect, other: Rect, *, is_mirrored: bool) -> bool:
    """Whether a box may be read next after another: lower down, or in the next column."""
    if one.level_with(other):
        return other.right <= one.right if is_mirrored else other.x >= one.x
    return other.y > one.y or (other.right <= one.x if is_mirrored else other.x >= one.right)


def count_what_is_above(holder: AtspiElement) -> None:
    """Count the children that are out of view above the rest, wherever the app lists them."""
    boxes = [child.extents for child in holder.children if child.extents]
    if boxes and len(holder.outside_boxes) == holder.outside:
        shown = boxes[0].union(*boxes)
        apart = [box for box in holder.outside_boxes if not box.level_with(shown)]
        listed_before = holder.outside_before if len(apart) < holder.outside else 0
        holder.outside_before = max(listed_before, sum(box.y < shown.y for box in apart))
    holder.scrolled = holder.scrolled or holder.outside_before


def _is_written_from_the_right(elements: Iterable[AtspiElement]) -> bool:
    """Whether most of their letters are of a script such as Arabic or Hebrew."""
    letters = (c for element in elements for c in element.name or element.text or "" if c.isalpha())
    ways = Counter(map(unicodedata.bidirectional, itertools.islice(letters, _SAMPLED_LETTERS)))
    return ways["R"] + ways["AL"] > ways["L"]
