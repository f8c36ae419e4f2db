"""Fills a block of cells from a text with tabs between its columns and a line for each row."""

import re
from collections.abc import AsyncIterator

from deskhand.drivers.base import CellState
from deskhand.engine.actions import cells, readiness
from deskhand.engine.commands import Cell
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, Effect, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, run_actions
from deskhand.errors import BadArgument, DeskhandError, NoEffect
from deskhand.keys import Chord
from deskhand.tree import meaning
from deskhand.tree.addresses import address, parse_address
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

MOST_CELLS = 5000
_ANSWER_SECONDS, _POLL_SECONDS = 2.0, 0.002


def is_block(text: str) -> bool:
    return bool(re.search(r"[\t\r\n]", text))


async def fill_block(context: Context, cell: Node, text: str) -> Conclusion:
    lines = re.split(r"\r\n?|\n", re.sub(r"(?:\r\n?|\n)\Z", "", text))
    rows = [line.split("\t") for line in lines]
    if sum(map(len, rows)) > MOST_CELLS:
        raise BadArgument(f"A block has at most {MOST_CELLS:,} cells. Send it in parts.")
    if State.SHEET in cell.states:
        return await run_actions(context, _sheet_actions(context, cell, rows))
    return await _fill_table(context, cell, rows)


async def _sheet_actions(
    context: Context, first: Node, rows: list[list[str]]
) -> AsyncIterator[Action]:
    """Each cell is gone to, typed over and read back, and the window is read only at the end."""
    first = await readiness.ready(context, Cell(first.name))
    sheet = next(n for n in context.latest.tree.lineage(first) if n.role is Role.TABLE)
    top, left = parse_address(first.name) or (0, 0)
    entries = {(top + r, left + c): t for r, row in enumerate(rows) for c, t in enumerate(row)}
    keyboard, before, doubts = await context.lease.keyboard(), context.latest, []

    async def once_cursor(place: tuple[int, int], *, is_there: bool) -> CellState:
        """A cell as it is when the cursor has come to it, or has left it."""

        async def state() -> CellState | None:
            found = await context.controls.cell_state(sheet, *place)
            return found if found.has_cursor == is_there else None

        found = await poll_until(state, _ANSWER_SECONDS, _POLL_SECONDS)
        windows = await context.engine.driver.screen.windows(context.app.pid)
        if sum(not w.popup for w in windows) > len(before.windows) - len(before.popups):
            cells.refuse_dialog(before, await context.settled())
        if not found:
            raise NoEffect(f"The cursor would not {'go there' if is_there else 'leave it'}.")
        return found

    async def enter(place: tuple[int, int], text: str) -> None:
        was, has_cursor = await context.controls.cell_state(sheet, *place)
        if not (text or was):
            return
        # Going there ends a selection, all of which Delete would clear.
        if not (has_cursor and text):
            await context.write(lambda controls: controls.go_to_cell(sheet, *place))
            await once_cursor(place, is_there=True)
        onward = "Tab" if (place[0], place[1] + 1) in entries else "Return" if text else "Down"
        # Delete clears the cell, or drops the completion that the app has offered after the text.
        await keyboard.enter(text, Chord("Delete"), Chord(onward))
        shown = (await once_cursor(place, is_there=False)).text
        if shown == was:
            # A cell that was asked for while it had the cursor keeps its old text.
            shown = (await context.controls.cell_state(sheet, *place)).text
        if not cells.is_entry(shown, text, was=was):
            if not cells.may_be_entry(shown, text, was=was):
                raise NoEffect(f"It reads {quoted(shown)}, not {quoted(text)}.")
            doubts.append(f"{address(*place)} shows {quoted(text)} as {quoted(shown)}")

    async def send() -> None:
        for count, (place, text) in enumerate(entries.items()):
            try:
                await enter(place, text)
            except NoEffect as error:
                await context.settled()
                raise _stopped(address(*place), count, error) from None

    async def verify(_: EffectCheck) -> Conclusion:
        await context.settled()
        span = f"{first.name}:{address(top + len(rows) - 1, left + max(map(len, rows)) - 1)}"
        if doubts:
            return unconfirmed(f"{span} were entered; {doubts[0]}, which may be its format")
        return confirmed(f"{span} hold the {len(entries)} entries")

    yield Action(send, verify, reads_back=True)


async def _fill_table(context: Context, first: Node, rows: list[list[str]]) -> Conclusion:
    """Each cell through its editor. All must be in view, and the rows must stay in their order."""
    tree = context.latest.tree
    row = first if first.role is not Role.TABLE_CELL else tree.parent(first)
    table = row and tree.parent(row)
    if not (row and table):
        raise BadArgument(f"{mention(first)} is in no table, so it takes one line with no tab.")
    lines = [line.children or (line,) for line in table.children[table.children.index(row) :]]
    left = next((n for n, cell in enumerate(lines[0]) if cell.key == first.key), 0)
    sizes = (len(line) - left - len(texts) for line, texts in zip(lines, rows, strict=False))
    if len(lines) < len(rows) or min(sizes) < 0:
        raise BadArgument(f"The block reaches beyond the cells in view of {mention(table)}.")
    expected = {cell.key: cell.name for line in lines for cell in line}
    pairs = [
        (cell, text, line)
        for line, texts in zip(lines, rows, strict=False)
        for cell, text in zip(line[left:], texts, strict=False)
    ]
    _check_columns(
        table, first, [line[left:][: len(t)] for line, t in zip(lines, rows, strict=False)]
    )
    doubt = None
    for count, (cell, text, line) in enumerate(pairs):
        now = (await context.current()).tree.by_key
        try:
            if any(c.key not in now or now[c.key].name != expected[c.key] for c in line):
                raise NoEffect("The rows have moved.")
            with context.engine.ids.editing(now[cell.key]):
                conclusion = await cells.fill_table(context, now[cell.key], text)
        except (BadArgument, NoEffect) as error:
            raise _stopped(mention(cell), count, error) from None
        doubt = conclusion if conclusion.effect is Effect.UNCONFIRMED else doubt
        shown = context.latest.tree.by_key.get(cell.key, cell).name
        expected[cell.key] = shown if meaning.means_the_same(shown, text) else text
    return doubt or confirmed(f"the {len(pairs)} cells hold their texts")


def _check_columns(table: Node, first: Node, lines: list[tuple[Node, ...]]) -> None:
    """Raise if a row lacks one of the block's cells, so that its texts would shift."""
    known = sorted({cell.column for row in table.children for cell in row.children})
    if known and known[0] >= 0:
        columns = [column for column in known if column >= first.column]
        if any([cell.column for cell in line] != columns[: len(line)] for line in lines):
            raise BadArgument(f"A row of {mention(table)} lacks a cell of the block.")


def _stopped(where: str, filled: int, error: DeskhandError) -> NoEffect:
    return NoEffect(f"The block stopped at {where}, after {filled} cells. {error}")
