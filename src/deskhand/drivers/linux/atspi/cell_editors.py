"""Finds the field that a table opens over a cell. GTK 3 and Qt tell of it only by its focus."""

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.walk import Walker

_TABLES = {"table", "tree", "tree table", "list"}


class CellEditors:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._focused: Ref | None = None

    def note_focus(self, source: Ref) -> None:
        """Note an object that has got the focus. A table claims it back while its editor has it."""
        if source not in self._walker.kinds or "EditableText" in self._walker.kinds[source][1]:
            self._focused = source

    async def adopt(self, tops: list[AtspiElement]) -> None:
        """Hang an open editor in the tree, after its table."""
        elements = [element for top in tops for element in top.walk()]
        tables = [e for e in elements if e.role in _TABLES]
        if not (self._focused and tables) or any(e.ref == self._focused for e in elements):
            return
        (editor,) = await self._walker.look_up([tables[0].child(self._focused)])
        if "EditableText" not in editor.interfaces or "showing" not in editor.states:
            return
        for table in tables:
            box, holder = table.extents, table.parent
            if holder and box and editor.extents and box.holds(editor.extents.centre):
                editor.parent = holder
                holder.children.insert(holder.children.index(table) + 1, editor)
                return
