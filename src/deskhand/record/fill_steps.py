"""Writes the step for what a run of typing or adjusting left in its field."""

from collections.abc import Callable

from deskhand.errors import BadArgument
from deskhand.judge.base import Kind
from deskhand.keys import check_text
from deskhand.record import phrases
from deskhand.record.click_target import Hit
from deskhand.record.edits import Edit, EditRun
from deskhand.record.hit_test import holder
from deskhand.record.pending_steps import PendingSteps
from deskhand.record.pointer_steps import PointerSteps, step_for
from deskhand.record.script import Gap, SecretFill
from deskhand.record.text_simulation import pastes, writes
from deskhand.record.timeline import Timeline
from deskhand.steps.step import Step, StepKind
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import Role
from deskhand.tree.shapes import cell_under, is_document

# What is added to the end of a longer text is typed, so that the spec need not hold the rest.
_LONGEST_REFILLED = 200


class FillSteps:
    """Builds the `fill`, `select` or `type` step for an edit."""

    def __init__(self, timeline: Timeline, pending: PendingSteps, pointer: PointerSteps) -> None:
        self.left: dict[str, str | None] = {}
        """What runs have left in each field, the latest last."""
        self.cell: Node | None = None
        """The cell that the last edit was of, if it was of one. Its `fill` commits it too."""
        self._timeline = timeline
        self._pending = pending
        self._pointer = pointer

    def go_to(self, found: Hit) -> None:
        """Note that the person has put the focus in a field."""
        self._pending.go_to(found, step_for(StepKind.CLICK, Kind.CLICK, found))

    def write(self, edit: Edit, run: EditRun, send: Callable[[Step], None]) -> None:
        """Write the step for an edit. `send` writes a step that needs the focus."""
        (field, snapshot, value), pending = edit[:3], self._pending
        is_secret = State.SECRET in field.states
        is_current = run.is_seen_before(self._timeline)
        cell = None if is_secret else cell_under(snapshot.tree, field)
        if (
            cell
            and value is not None
            and (words := phrases.target(snapshot.tree, cell, Kind.CLICK))
        ):
            self.cell = cell
            pending.go_to(None)
            pending.fill(cell, Step(StepKind.FILL, (words,), value))
            return
        if value == field.value and not is_secret and is_current:
            return
        is_choice = field.role is Role.COMBO_BOX and State.EDITABLE not in field.states
        tree = snapshot.tree
        if not is_current:
            # Words such as "the editor" go by its holding text, which may have been cleared since.
            tree = Tree(
                tree.root.mapped(lambda n: n._replace(value="") if n.key == field.key else n)
            )
        words = phrases.target(tree, field, Kind.SELECT if is_choice else Kind.FILL)
        if words:
            self._pointer.reached(Hit(field, snapshot), words)
            if pending.has_tabbed:
                self.go_to(Hit(field, snapshot))
        self.left.pop(field.key, None)
        self.left[field.key] = MASK if is_secret and value != "" else value
        if is_secret and value and (field.value or not words):
            pending.note_secret(value)
        if is_secret and words and value != "":
            pending.fill(field, SecretFill(StepKind.FILL, (words,)), None if field.value else value)
        elif not is_secret and (pasted := self._as_pasted(edit, run)):
            send(Step(StepKind.PASTE, value=pasted))
        elif not is_secret and (typed := self._as_typed(edit, run, is_named=bool(words))):
            send(Step(StepKind.TYPE, value=typed))
        elif value is None or not _is_text(value):
            pending.write(Gap(f"an edit of {phrases.described(field)} that could not be read"))
        elif not words:
            pending.write(Gap(f"an edit of {phrases.described(field)}, which no words single out"))
        else:
            is_number = field.role in {Role.SLIDER, Role.SPIN_BUTTON}
            value = phrases.number_in(value, field.role) if is_number else value
            pending.fill(
                field, Step(StepKind.SELECT if is_choice else StepKind.FILL, (words,), value)
            )

    def _as_pasted(self, edit: Edit, run: EditRun) -> str:
        """The text for a `paste`, if the run was one paste after a field's text and no more."""
        keys = [key for key in run.keys if writes(key)]
        if not (len(keys) == 1 and pastes(keys[0]) and edit.before and edit.value):
            return ""
        added = edit.value.removeprefix(edit.before)
        if added == edit.value or not _is_text(added):
            return ""
        if any(not writes(key) for key in run.keys):
            # A click puts the caret at the end.
            self.go_to(Hit(edit.field, edit.snapshot))
        return added

    def _as_typed(self, edit: Edit, run: EditRun, *, is_named: bool) -> str:
        """The text for a `type`, where that serves better than a `fill`."""
        if edit.value is None:
            return run.typed if edit.is_sure and all(key.text for key in run.keys) else ""
        is_unnamed_line = edit.field.role is Role.TEXT_FIELD and not edit.field.name
        page = holder(edit.snapshot.tree, edit.field, Role.WEB_AREA)
        is_paragraph = is_unnamed_line and page and is_document(page)
        is_long = len(edit.before) > _LONGEST_REFILLED
        is_appended = edit.value.startswith(edit.before)
        if not is_appended or (is_named and not is_long and not is_paragraph):
            return ""
        if is_named and (is_long or run.clicked):
            # A click puts the caret at the end.
            self.go_to(Hit(edit.field, edit.snapshot))
        added = edit.value.removeprefix(edit.before)
        return added if _is_text(added) else ""


def _is_text(value: str) -> bool:
    try:
        check_text(value)
    except BadArgument:
        return False
    return True
