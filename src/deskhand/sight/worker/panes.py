"""Tells what a box of several lines is: a text area, a list, a table or a view of icons."""

import itertools
import statistics
from collections.abc import Sequence

import numpy as np

from deskhand.sight.worker import tables
from deskhand.sight.worker.controls import seen, text_or_toggle
from deskhand.sight.worker.phrases import Phrase, around, lines_of
from deskhand.sight.worker.surfaces import Scene, Surface, largest_channel, part
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import SPARE_TERMINAL_ROWS, Node, State
from deskhand.tree.roles import Role

_SMALLEST_ICON = 26
_LONGEST_ITEM = 7
"""A line of more words than this is prose."""


def node_of(
    pane: Surface,
    phrases: list[Phrase],
    titles: Sequence[tables.Cell],
    usual_contrast: int,
    *,
    is_written: bool,
    caret: Rect | None,
) -> Node | None:
    """The pane's node. None if its phrases are in no order, as on a page."""
    lines = lines_of(phrases)
    is_full = _lacks_rows(pane.box, lines, 1.3)
    node = _laid_out(pane, phrases, titles, usual_contrast, is_written=is_written)
    if node and node.role is Role.TEXT_AREA:
        # A line that is not wrapped may be cut at a space.
        is_wide = any(pane.box.right - p.box.right < max(p.pitch, 7) * 2 for p in phrases)
        is_cut = is_full or is_wide or _may_be_scrolled(pane.box, lines, caret, is_written)
        return node.adding(State.CLIPPED) if is_cut else node
    return filled(node) if node and is_full else node


def filled(view: Node) -> Node:
    """A list or a table whose rows fill its view, so that there may be more at either end."""
    return view._replace(scrolled=1).adding(State.CLIPPED)


def _laid_out(
    pane: Surface,
    phrases: list[Phrase],
    titles: Sequence[tables.Cell],
    usual_contrast: int,
    *,
    is_written: bool,
) -> Node | None:
    lines = lines_of(phrases)
    if not titles and lines and _is_a_title(lines[0], pane):
        titles = [(lines[0][0].on.box, lines.pop(0))]
    if titles:
        columns = [range(box.x, box.right) for box, _ in titles]
        table = tables.table_of(lines, columns, pane.box.union(titles[0][0]), titles)
        # Too little of one more column may be in view for its title to be a box.
        has_more = any(phrase.box.x >= columns[-1].stop for phrase in phrases)
        return table.adding(State.CLIPPED) if has_more else table
    has_highlight = any(State.SELECTED in tables.selection(line[0]) for line in lines)
    is_prose = any(len(phrase.text.split()) > _LONGEST_ITEM for phrase in phrases)
    is_regular = _is_regular(lines)
    if (
        is_written
        or not lines
        or (not has_highlight and (_is_typed(phrases) or (is_prose and is_regular)))
    ):
        return text_area(pane.box, phrases)
    if not is_regular:
        return None
    columns = tables.columns_of(lines)
    if len(columns) > 1 and sum(len(line) > 1 for line in lines) * 2 > len(lines) > 1:
        return tables.table_of(lines, columns, pane.box)
    items = (tables.fitted(_item(line, usual_contrast), line, pane.box) for line in lines)
    return seen(Role.LIST, pane.box)._replace(children=tuple(items))


def _is_a_title(line: Sequence[Phrase], pane: Surface) -> bool:
    """Whether a pane's first line is a lone text in the middle of a grey band."""
    box, band = line[0].box, line[0].on
    is_band = band is not pane and band.box.y - pane.box.y <= 2 and np.ptp(band.colour) < 16
    is_centred = abs(box.centre.x - band.box.centre.x) <= 3 and box.x - band.box.x > box.height
    return len(line) == 1 and bool(is_band) and is_centred


def text_area(box: Rect, phrases: Sequence[Phrase]) -> Node:
    """An area whose value is the phrases, with the blank lines and the wide gaps between them."""
    lines, rows = lines_of(phrases), []
    widths = [phrase.pitch for phrase in phrases if phrase.pitch]
    width = statistics.median(widths) if widths and _is_typed(phrases) else 0
    left = min((phrase.box.x for phrase in phrases), default=0)
    for above, line in zip([None, *lines], lines, strict=False):
        if above:
            rows += [""] * (round((_level(line) - _level(above)) / _pitch(lines)) - 1)
        text, end = "", left
        for phrase in line:
            spaces = round((phrase.box.x - end) / width - 0.3) if width else 0
            text += " " * max(spaces, bool(text)) + phrase.text
            end = phrase.box.right
        rows.append(text)
    node = seen(Role.TEXT_AREA, box, *phrases, states=[State.EDITABLE, State.FOCUSABLE])
    return node._replace(name="", value="\n".join(rows))


def terminal(box: Rect, phrases: Sequence[Phrase]) -> Node:
    """A terminal's screen. Lines leave it only once it is full."""
    states = {State.SEEN, State.TERMINAL}
    if _lacks_rows(box, lines_of(phrases), SPARE_TERMINAL_ROWS):
        states.add(State.MAY_SCROLL)
    return text_area(box, phrases)._replace(name="Terminal", states=frozenset(states))


def _lacks_rows(box: Rect, lines: Sequence[Sequence[Phrase]], rows: float) -> bool:
    """Whether a box has no room for that many rows under its last line."""
    return bool(lines) and box.bottom - around(lines[-1]).bottom < _pitch(lines) * rows


def _may_be_scrolled(
    box: Rect, lines: Sequence[Sequence[Phrase]], caret: Rect | None, is_written: bool
) -> bool:
    """Whether blank lines may fill the rest of a text area, as a log's last line break does."""
    if caret:
        end = around(lines[-1]).bottom if lines else box.y
        return caret.y - end > caret.height * 1.5
    return not is_written and len(lines) > 2 and _lacks_rows(box, lines, 3)


def icon_view(
    scene: Scene, phrases: Sequence[Phrase], pane: Surface
) -> tuple[Node, list[Phrase]] | None:
    """A list of the icons that have a name under them, and the phrases that are in it."""
    items: list[tuple[Rect, list[Phrase]]] = []
    # An icon with its name takes this much room.
    if len(phrases) * _SMALLEST_ICON**2 * 4 > pane.box.area:
        return None
    for phrase in (phrase for line in lines_of(phrases) for phrase in line):
        box = phrase.box
        above = (name for _, name in items if _is_next_line(name[-1].box, box))
        if name := next(above, None):
            name.append(phrase)
        elif icon := _icon_over(scene, box, pane):
            items.append((icon, [phrase]))
    named = [phrase for _, name in items for phrase in name]
    loose = [p for p in phrases if p not in named and not any(i.overlap(p.box) for i, _ in items)]
    if not items or len(loose) > len(items) // 2:
        return None
    nodes = []
    for icon, name in items:
        text = name[0].text
        for line in name[1:]:
            text += ("" if text[-1] in "-_./" or line.text[0] in "-_." else " ") + line.text
        is_selected = name[0].on is not pane
        states = [State.SELECTABLE, *[State.SELECTED] * is_selected]
        item = seen(Role.LIST_ITEM, icon.union(around(name)), *name, states=states)
        # Where a name is broken, there may or may not be a space in it.
        nodes.append(item._replace(name=text, doubts=item.doubts + (text,) * (len(name) > 1)))
    is_full = pane.box.bottom - around(named).bottom < items[0][0].height * 1.5
    view = seen(Role.LIST, pane.box)._replace(children=tuple(nodes))
    return filled(view) if is_full else view, [p for p in phrases if p not in loose]


def _is_next_line(above: Rect, box: Rect) -> bool:
    return abs(above.centre.x - box.centre.x) <= 4 and 0 <= box.y - above.bottom <= above.height


def _icon_over(scene: Scene, name: Rect, pane: Surface) -> Rect | None:
    """The picture that stands over the middle of a name."""
    reach = Rect(name.centre.x - 40, name.y - 96, 80, 92).overlap(pane.box)
    if not reach or reach.height < _SMALLEST_ICON:
        return None
    # Most phrases have plain ground, or a line of text, over them.
    below = part(scene.numbers, Rect(name.centre.x - 8, name.y - 44, 16, 22))
    if np.count_nonzero(below == pane.number) >= below.size * 0.5:
        return None
    rgb = part(scene.rgb, reach).astype(np.int16)
    drawn = largest_channel(np.abs(rgb - np.array(pane.colour, np.int16)).astype(np.uint8)) > 4
    middle = name.centre.x - reach.x
    rows = drawn[::-1, max(middle - 22, 0) : middle + 22].max(axis=1).tolist()
    runs = [(is_drawn, len(list(run))) for is_drawn, run in itertools.groupby(rows)]
    gap = 0
    for is_drawn, height in runs[:4]:
        if is_drawn and height >= _SMALLEST_ICON and gap <= 24:
            band = drawn[len(drawn) - gap - height : len(drawn) - gap]
            columns = np.flatnonzero(band.any(axis=0))
            icon = Rect(
                reach.x + int(columns[0]),
                reach.bottom - gap - height,
                int(np.ptp(columns)) + 1,
                height,
            )
            return icon if abs(icon.centre.x - name.centre.x) <= 6 and icon.width < 78 else None
        gap += height
    return None


def _item(line: list[Phrase], usual_contrast: int) -> Node:
    item = seen(Role.LIST_ITEM, around(line), *line, states=tables.selection(line[0]))
    if not line[0].toggle:
        return item
    box = text_or_toggle(line[0], usual_contrast)
    assert box.bounds
    toggle = box._replace(bounds=line[0].toggle[0])
    return item._replace(bounds=around(line).union(box.bounds), children=(toggle,))


def _level(line: Sequence[Phrase]) -> float:
    box = around(line)
    return box.y + min(box.height, 10) / 2


def _pitch(lines: Sequence[Sequence[Phrase]]) -> float:
    """How far one line is below another, where there is no blank one between."""
    height = max(max(phrase.box.height for line in lines for phrase in line), 10)
    steps = [_level(b) - _level(a) for a, b in itertools.pairwise(lines)]
    near = [step for step in steps if height * 0.8 <= step <= height * 2.2]
    return statistics.median(near) if near else height * 1.45


def _is_regular(lines: Sequence[Sequence[Phrase]]) -> bool:
    steps = [_level(b) - _level(a) for a, b in itertools.pairwise(lines)]
    usual = statistics.median(steps) if steps else 0
    return sum(abs(step - usual) <= 4 for step in steps) >= len(steps) * 0.8


def _is_typed(phrases: Sequence[Phrase]) -> bool:
    """Whether most of the text is in a font whose characters are all as wide."""
    widths = [phrase.pitch for phrase in phrases if phrase.pitch]
    if not widths:
        return False
    usual = statistics.median(widths)
    even = sum(len(p.text) for p in phrases if abs(p.pitch - usual) < usual * 0.04)
    return even >= max(sum(len(p.text) for p in phrases if len(p.text) > 3) * 0.75, 16)
