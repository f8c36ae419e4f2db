"""Puts the titles of a Qt table over their columns.

Qt places a title as if its table were never scrolled, and always read from the left.
"""

import itertools
from collections.abc import Iterable

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.tree.geometry import Rect


def place_headers(level: Iterable[AtspiElement]) -> None:
    """Correct the boxes of the titles among the cells of some tables."""
    cells = (element for element in level if element.cell)
    for table, own in itertools.groupby(cells, lambda cell: cell.parent):
        assert table
        _place(table, list(own))


def _place(table: AtspiElement, cells: list[AtspiElement]) -> None:
    titles = {cell.cell[1]: cell for cell in cells if cell.cell and cell.cell[0] < 0}
    pairs: dict[Rect, Rect] = {}
    for cell in cells:
        title = titles.get(cell.cell[1]) if cell.cell and cell.cell[0] >= 0 else None
        if title and title.extents and cell.extents and cell.extents.area:
            # The widest is the least indented, and one that is wider than its title spans several.
            known = pairs.get(title.extents)
            if (known.width if known else 0) < cell.extents.width <= title.extents.width:
                pairs[title.extents] = cell.extents
    if not pairs:
        return
    table.is_mirrored = pairs[min(pairs)].x > pairs[max(pairs)].x
    told, drawn = min(pairs.items(), key=lambda pair: pair[0].width - pair[1].width)
    if not table.is_mirrored and told.x <= drawn.x and drawn.right <= told.right:
        return
    for title in titles.values():
        if box := title.extents:
            mirrored, scrolled = drawn.x + told.right - box.right, box.x + drawn.right - told.right
            title.extents = box._replace(x=mirrored if table.is_mirrored else scrolled)
