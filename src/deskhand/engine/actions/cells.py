"""Writes to a cell: a spreadsheet's by typing over it, and a table's through its editor."""

from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import clicks, fields, hit_test, readback, readiness
from deskhand.engine.commands import Cell
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord
from deskhand.tree import meaning, shapes
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import TEXT_ENTRIES
from deskhand.tree.text import mention, quoted


async def fill_sheet(context: Context, cell: Node, text: str) -> Conclusion:
    return await run_actions(context, _sheet_actions(context, cell, text))


async def fill_table(context: Context, cell: Node, text: str) -> Conclusion:
    """Open a cell's editor, replace its text and commit it with Return."""
    editor = await _open_editor(context, cell)
    editing = context.latest

    async def is_still_open() -> bool:
        """Any other key would go to whatever has taken the editor's place, such as a dialog."""
        current = (await context.current()).tree.by_key.get(editor.key)
        return bool(current and State.FOCUSED in current.states)

    try:
        await run_actions(context, fields.actions(context, hit_test.Reach(editor), text))
    except (BadArgument, NoEffect):
        if await is_still_open():
            await (await context.lease.keyboard()).press(Chord("Escape"))
        raise
    if not await is_still_open():
        refuse_dialog(editing, context.latest)
        raise NoEffect(f"The editor of {mention(cell)} closed by itself. Read the state.")

    async def verify(check: EffectCheck) -> Conclusion:
        def shown(now: Snapshot) -> Node | None:
            found = _edited_cell(cell, text, now.tree)
            return found and now.tree.in_clear(found)

        def has_taken(now: Snapshot) -> bool:
            current = shown(now)
            return bool(current and meaning.means_the_same(current.name, text))

        if await context.wait_for(has_taken, context.quirks.lag_seconds):
            return confirmed(f"{mention(shown(context.latest) or cell)} holds the text")
        refuse_dialog(check.baseline, context.latest)
        if not (current := shown(context.latest)):
            return unconfirmed(f"it was sent, and {mention(cell)} went out of view")
        raise readback.mismatch(context, cell, current.name, text, was=cell.name)

    async def commit() -> AsyncIterator[Action]:
        yield Action(partial((await context.lease.keyboard()).press, Chord("Return")), verify)

    return await run_actions(context, commit())


async def _open_editor(context: Context, cell: Node) -> Node:
    """The field that a table puts over a cell to edit it."""
    before = (await context.current()).tree
    for field in before.having(State.FOCUSED):
        if (under := shapes.cell_under(before, field)) and under.key == cell.key:
            return field

    def editor(now: Snapshot) -> Node | None:
        focus = now.tree.focus
        is_new = focus and focus.role in TEXT_ENTRIES and focus.key not in before.by_key
        return focus if is_new else None

    await clicks.click_to_prepare(context, cell)
    if not editor(context.latest):
        # A double click would open a row that cannot be edited. GTK 3's own action opens nothing.
        if "edit" in cell.actions:
            await clicks.click_to_prepare(context, cell)
        else:
            await (await context.lease.keyboard()).press(Chord("F2"))
    if found := await context.wait_for(editor, context.quirks.lag_seconds):
        return found
    raise BadArgument(f"{mention(cell)} opens no editor, so no text was sent. It may be read-only.")


def _edited_cell(cell: Node, text: str, now: Tree) -> Node | None:
    """The cell after its edit. A sorted table moves its row, which is known by its other cells."""
    rest = [words for key, words in cell.record.texts if key != cell.key]
    for node in (now.by_key.get(cell.key), *now.nodes):
        if node and node.role is cell.role and node.bounds and cell.bounds:
            others = [words for key, words in node.record.texts if key != node.key]
            is_own = node.key == cell.key or meaning.means_the_same(node.name, text)
            if others == rest and is_own and node.bounds.x == cell.bounds.x:
                return node
    return now.by_key.get(cell.key)


async def _sheet_actions(context: Context, cell: Node, text: str) -> AsyncIterator[Action]:
    cell = await readiness.ready(context, Cell(cell.name))
    cell, gestures = context.latest.tree.in_clear(cell), await context.lease.keyboard()

    async def enter() -> None:
        # Delete clears the cell, or drops the completion that the app has offered after the text.
        # The app goes on reporting the old text for as long as the cursor stays on the cell.
        await gestures.enter(text, Chord("Delete"), Chord("Return" if text else "Down"))

    def shown(now: Snapshot) -> str:
        current = now.tree.by_id.get(cell.id)
        return (now.tree.in_clear(current).value or "") if current else ""

    def is_committed(before: Snapshot, now: Snapshot) -> bool:
        refuse_dialog(before, now)
        current = now.tree.by_id.get(cell.id)
        if current and State.FOCUSED in current.states:
            return False
        return shown(now) != (cell.value or "") or is_entry(shown(now), text, was="")

    async def verify(check: EffectCheck) -> Conclusion:
        has_left = await context.wait_for(partial(is_committed, check.baseline))
        reads = f"{mention(cell)} reads {quoted(value := shown(context.latest))}"
        written = quoted(context.engine.secrets.mask(text))
        if has_left and is_entry(value, text, was=cell.value or ""):
            return confirmed(reads)
        if may_be_entry(value, text, was=cell.value or ""):
            return unconfirmed(f"{reads}, which may be how it shows {written}")
        raise readback.mismatch(context, cell, value, text, was=cell.value or "")

    yield Action(enter, verify)


def is_entry(shown: str, text: str, *, was: str) -> bool:
    """Whether a spreadsheet's cell shows what was entered, or a new result of that."""
    # A leading apostrophe says that the rest is text.
    is_same = any(meaning.means_the_same(shown, t) for t in (text, text.removeprefix("'")))
    return is_same or (text.startswith("=") and shown not in {"", was})


def may_be_entry(shown: str, text: str, *, was: str) -> bool:
    """Whether it may show the entry in its own format, or a formula's result that it had before."""
    is_date = meaning.looks_like_a_date(text) and shown != was
    is_formula = text.startswith("=") and bool(shown)
    return is_date or is_formula or meaning.may_be_a_rounding(shown, text)


def refuse_dialog(before: Snapshot, now: Snapshot) -> None:
    if now.window and before.window and now.window.handle != before.window.handle:
        title = quoted(now.window.title)
        raise NoEffect(f"The app answered the entry with {title}. Read the state.")
