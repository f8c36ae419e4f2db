"""Acts on an app's elements through AT-SPI."""

from typing import Any

from deskhand.drivers.base import CellState, Controls, Cover, Direction, ScrollBack, TextState
from deskhand.drivers.linux.atspi import covers, peeking, scrolling, terminals
from deskhand.drivers.linux.atspi.actions import named_actions, press_index
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import (
    EMBEDDED_OBJECT,
    Ref,
    as_ref,
    state_names,
    unpadded,
)
from deskhand.drivers.linux.atspi.reader import TreeReader
from deskhand.drivers.linux.atspi.roles import role_of
from deskhand.errors import UnknownElement
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_MOST_OPTIONS = 5000
_MOST_RUNS = 500
_LONGEST_MASK = 256
_DEEPEST_RICH_TEXT = 8


class AtspiControls(Controls):
    """The `Controls` of an app on the bus."""

    def __init__(self, connection: AppConnection, reader: TreeReader) -> None:
        self._connection = connection
        self._reader = reader

    async def is_current(self, node: Node) -> bool:
        if not (element := self._reader.element(node)):
            return node.window is not None
        ref = element.ref
        calls = [ref.call("Accessible", "GetState"), ref.get("Accessible", "Name")]
        states, name, extents = await self._connection.ask([*calls, self._connection.extents(ref)])
        place = Rect(*extents).moved(*element.shift) if extents else None
        now = (state_names(states), name or element.name, place)
        return now == (element.states, element.name, element.extents)

    async def has_focus(self, node: Node) -> bool:
        ref = (await self._live(node)).ref
        return "focused" in state_names(
            await self._connection.one(ref.call("Accessible", "GetState"))
        )

    async def cover(self, node: Node, point: Point) -> Cover | None:
        return await covers.cover_at(self._connection, await self._live(node), point)

    async def text_state(self, node: Node) -> TextState:
        ref = (await self._live(node)).ref
        length, caret, selections = await self._connection.ask(
            [
                ref.get("Text", "CharacterCount"),
                ref.get("Text", "CaretOffset"),
                ref.call("Text", "GetNSelections"),
            ]
        )
        length = length or 0
        caret = caret if isinstance(caret, int) and caret >= 0 else length
        first_selection = ref.call("Text", "GetSelection", "i", 0)
        span = await self._connection.one(first_selection) if selections else None
        start, end = sorted(span or (caret, caret))
        if node.is_hidden:
            return TextState("\N{BULLET}" * length, start, end)
        text = await self._text(ref, length, _DEEPEST_RICH_TEXT)
        if self._connection.toolkit.counts_utf16:
            units = text.encode("utf-16-le")
            start, end = (len(units[: 2 * n].decode("utf-16-le", "ignore")) for n in (start, end))
        return TextState(text, start, end)

    async def press(self, node: Node) -> bool:
        element, toolkit = await self._live(node), self._connection.toolkit
        return await self._do(element, press_index(element, role_of(element, toolkit), toolkit))

    async def perform(self, node: Node, action: str) -> bool:
        element = await self._live(node)
        found = named_actions(element, self._connection.toolkit).get(action)
        return await self._do(element, found.number if found else None)

    async def focus(self, node: Node) -> bool:
        return await self._write(node, "Component", "GrabFocus")

    async def select(self, node: Node) -> bool:
        element = await self._live(node)
        index = await self._connection.one(element.ref.call("Accessible", "GetIndexInParent"))
        if not (element.parent and isinstance(index, int)):
            return False
        holder = element.parent
        if "multiselectable" in holder.states:
            await self._connection.write(holder.ref.call("Selection", "ClearSelection"))
        return await self._connection.write(holder.ref.call("Selection", "SelectChild", "i", index))

    async def set_text(self, node: Node, text: str) -> bool:
        if await self._has_locked_text(node):
            return False
        return await self._write(node, "EditableText", "SetTextContents", "s", text)

    async def insert_text(self, node: Node, text: str) -> bool:
        """Put text where typing would: in place of the selection, with the caret after it."""
        ref, utf16 = (await self._live(node)).ref, self._connection.toolkit.counts_utf16
        before, start, end = await self.text_state(node)
        if utf16 and not node.is_hidden:
            start, end = _utf16_length(before[:start]), _utf16_length(before[:end])
        if end > start:
            await self._connection.write(ref.call("EditableText", "DeleteText", "ii", start, end))
        length = _utf16_length(text) if utf16 else len(text.encode())
        insertion = ref.call("EditableText", "InsertText", "isi", start, text, length)
        if not await self._connection.write(insertion):
            return False
        after = start + (length if utf16 else len(text))
        count = await self._connection.one(ref.get("Text", "CharacterCount")) or 0
        await self._connection.write(ref.call("Text", "SetCaretOffset", "i", min(after, count)))
        return True

    async def select_text(self, node: Node, start: int, end: int) -> bool:
        ref = (await self._live(node)).ref
        if self._connection.toolkit.counts_utf16 and not node.is_hidden:
            text = (await self.text_state(node)).text
            is_all = node.role is Role.TEXT_FIELD and start == 0 < end == len(text)
            start, end = _utf16_length(text[:start]), _utf16_length(text[:end])
            # Qt leaves a mask's blanks out of the text, and counts them in a selection.
            end += _LONGEST_MASK if is_all and not self._connection.toolkit.quirks.is_browser else 0
        if await self._connection.one(ref.call("Text", "GetNSelections")):
            return await self._write(node, "Text", "SetSelection", "iii", 0, start, end)
        return await self._write(node, "Text", "AddSelection", "ii", start, end)

    async def set_caret(self, node: Node, offset: int) -> bool:
        if self._connection.toolkit.counts_utf16 and not node.is_hidden:
            offset = _utf16_length((await self.text_state(node)).text[:offset])
        return await self._write(node, "Text", "SetCaretOffset", "i", offset)

    async def caret_to_end(self, node: Node) -> bool:
        length = await self._connection.one(
            (await self._live(node)).ref.get("Text", "CharacterCount")
        )
        return not length or await self._write(node, "Text", "SetCaretOffset", "i", length)

    async def set_number(self, node: Node, number: float) -> bool:
        return await self._connection.write((await self._live(node)).ref.set_number(number))

    async def number_range(self, node: Node) -> tuple[float, float] | None:
        ref = (await self._live(node)).ref
        low, high = await self._connection.ask(
            [ref.get("Value", f"{e}imumValue") for e in ("Min", "Max")]
        )
        return (
            (low, high)
            if isinstance(low, float) and isinstance(high, float) and low < high
            else None
        )

    async def number_step(self, node: Node) -> float | None:
        ref = (await self._live(node)).ref
        step: float | None = await self._connection.one(ref.get("Value", "MinimumIncrement"))
        return step

    async def options(self, node: Node) -> list[str]:
        """The names in a closed drop-down's hidden list."""
        calls = [item.get("Accessible", "Name") for item in await self._hidden_options(node)]
        return [name or "" for name in await self._connection.ask(calls)]

    async def choose(self, node: Node, index: int) -> bool:
        # GTK 3 would choose an option that is disabled.
        for item in (await self._hidden_options(node))[index : index + 1]:
            states = await self._connection.one(item.call("Accessible", "GetState"))
            if "sensitive" not in state_names(states):
                return False
        return await self._write(node, "Selection", "SelectChild", "i", index)

    async def scroll(self, node: Node, direction: Direction, pages: float) -> bool:
        return await scrolling.scroll(self._connection, await self._live(node), direction, pages)

    async def reveal(self, node: Node) -> bool:
        return await scrolling.reveal(self._connection, await self._live(node))

    async def peek(self, node: Node) -> ScrollBack | None:
        return await peeking.peek(self._connection, await self._live(node))

    async def go_to_cell(self, sheet: Node, row: int, column: int) -> bool:
        cell = await self._cell((await self._live(sheet)).ref, row, column)
        return bool(cell and await self._connection.write(cell.call("Component", "GrabFocus")))

    async def cell_state(self, sheet: Node, row: int, column: int) -> CellState:
        if not (cell := await self._cell((await self._live(sheet)).ref, row, column)):
            return CellState("", has_cursor=False)
        calls = [cell.call("Text", "GetText", "ii", 0, -1), cell.call("Accessible", "GetState")]
        text, states = await self._connection.ask(calls)
        return CellState(text or "", "focused" in state_names(states))

    async def scrollback(self, terminal: Node) -> str | None:
        return await terminals.scrollback(self._connection, await self._live(terminal))

    async def _live(self, node: Node) -> AtspiElement:
        """The object behind a node. Raises `UnknownElement` if the latest read lacks it."""
        if not (element := self._reader.element(node)):
            raise UnknownElement(f"{mention(node)} is no longer there. Read the state again.")
        if State.SHEET in element.marks and element.cell and element.parent:
            # A sheet lends out its cells for a few seconds only.
            element.ref = await self._cell(element.parent.ref, *element.cell) or element.ref
        return element

    async def _hidden_options(self, box: Node) -> list[Ref]:
        ref = (await self._live(box)).ref
        menu = as_ref(await self._connection.one(ref.call("Accessible", "GetChildAtIndex", "i", 0)))
        items = await self._connection.one(menu.call("Accessible", "GetChildren")) if menu else ()
        return [Ref(*item) for item in (items or ())[:_MOST_OPTIONS]]

    async def _has_locked_text(self, node: Node) -> bool:
        if node.role is not Role.TEXT_AREA or not self._connection.toolkit.writes_past_locks:
            return False
        ref, offset = (await self._live(node)).ref, 0
        length = await self._connection.one(ref.get("Text", "CharacterCount")) or 0
        for _ in range(_MOST_RUNS):
            call = ref.call("Text", "GetAttributeRun", "ib", offset, False)
            run = await self._connection.one(call) if offset < length else None
            if not run or run[2] <= offset:
                break
            if run[0].get("editable") == "false":
                return True
            offset = run[2]
        return False

    async def _cell(self, table: Ref, row: int, column: int) -> Ref | None:
        return as_ref(
            await self._connection.one(table.call("Table", "GetAccessibleAt", "ii", row, column))
        )

    async def _text(self, ref: Ref, length: int, depth: int) -> str:
        """An object's text. A rich text editor's is put together from its paragraphs."""
        text: str = await self._connection.one(ref.call("Text", "GetText", "ii", 0, length)) or ""
        if not (text and depth) or text.strip(EMBEDDED_OBJECT):
            return unpadded(text)
        lines = []
        for child in await self._connection.one(ref.call("Accessible", "GetChildren")) or ():
            lines.append((await self._text(Ref(*child), -1, depth - 1)).removesuffix("\n"))
        return "\n".join(lines)

    async def _do(self, element: AtspiElement, index: int | None) -> bool:
        call = element.ref.call("Action", "DoAction", "i", index)
        return index is not None and await self._connection.write(call)

    async def _write(self, node: Node, interface: str, member: str, *arguments: Any) -> bool:
        ref = (await self._live(node)).ref
        return await self._connection.write(ref.call(interface, member, *arguments))


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
