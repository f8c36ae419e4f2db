"""Reads the name, text, value and actions of each object in view, in shared batches of calls."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.connection import MethodCall
from deskhand.drivers.linux.atspi.element import AtspiElement, key_of
from deskhand.drivers.linux.atspi.protocol import (
    LABELLED_BY,
    SCREEN_COORDINATES,
    Ref,
    as_ref,
    role_name,
    unpadded,
)
from deskhand.drivers.linux.atspi.shortcuts import shortcut
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.tree.nodes import Span, State
from deskhand.tree.redact import sounds_secret

LONGEST_TEXT, _LONGEST_WHOLE_TEXT = 200_000, 10_000_000
_LONGEST_SELECTION = 2000
_MOST_ACTIONS = 8
_MOST_REMEMBERED = 20_000
_DATE_HINTS = {"Year": "yyyy", "Month": "mm", "Day": "dd"}
_CHARACTER = 0
_MUTE = {"separator", "viewport"}
_STRUCTURE = {"filler", "panel", "scroll pane", "split pane", "root pane", "layered pane"}
_STRUCTURE |= {"label", "static", "paragraph", "table row", "menu bar", "tool bar", "status bar"}
ENTRIES = {"text", "entry", "password text", "spin button", "terminal", "editbar", "autocomplete"}
ENTRIES |= {"date editor"}
_NUMERIC = {"slider", "spin button", "progress bar", "level bar", "dial", "rating"}
_LABELLED = ENTRIES | _NUMERIC | {"combo box", "list", "list box", "table", "tree", "tree table"}
_LABELLED |= {"check box", "radio button", "toggle button", "switch"}

Inquiry = Generator[Sequence[MethodCall], list[Any], None]
"""A read of some properties in steps. It yields calls, and is sent their answers."""


async def run_together(connection: AppConnection, inquiries: Iterable[Inquiry]) -> None:
    """Run the inquiries side by side, with one batch of calls for each of their steps."""
    steps: list[tuple[Inquiry, Any]] = [(inquiry, None) for inquiry in inquiries]
    while steps:
        calls: list[MethodCall] = []
        waiting = []
        for inquiry, answers in steps:
            try:
                asked = inquiry.send(answers)
            except StopIteration:
                continue
            waiting.append((inquiry, len(calls), len(asked)))
            calls += asked
        results = await connection.ask(calls)
        steps = [(inquiry, results[start : start + n]) for inquiry, start, n in waiting]


class PropertyReader:
    """Fills in the elements that a walk has found."""

    def __init__(self, connection: AppConnection) -> None:
        self._connection = connection
        self._actions: dict[tuple[Ref, frozenset[str]], tuple[str, ...]] = {}

    @property
    def _toolkit(self) -> Toolkit:
        return self._connection.toolkit

    async def fill_in(self, elements: list[AtspiElement], *, whole: bool = False) -> None:
        """With `whole`, long texts are not cut, and no action is asked for."""
        if len(self._actions) > _MOST_REMEMBERED:
            self._actions.clear()
        inquiries: list[Inquiry] = []
        for element in elements if self._toolkit.text_embeds_children else ():
            _mark_time_field(element)
        for element in elements:
            if element.role == "scroll bar" or (
                element.parent and element.parent.role == "scroll bar"
            ):
                inquiries += [self._position(element)] if "Value" in element.interfaces else []
                continue
            if element.role in _MUTE:
                continue
            inquiries.append(self._words(element, _LONGEST_WHOLE_TEXT if whole else LONGEST_TEXT))
            if "Action" in element.interfaces and self._may_act(element) and not whole:
                inquiries.append(self.actions(element))
                if element.role.endswith("menu item") and element.parent:
                    is_title = element.parent.role == "menu bar"
                    inquiries += [] if is_title else [self._shortcut(element)]
            if element.role in _LABELLED:
                inquiries.append(self._field(element))
            if element.role in _NUMERIC - {"spin button"} and "Value" in element.interfaces:
                inquiries.append(self._limits(element))
            if self._toolkit.embeds_foreign_panes and _is_arrow_beside_entry(element):
                element.role, element.opens_list = "toggle button", True
            elif element.role == "combo box":
                inquiries.append(self._choice(element))
            elif element.role == "toggle button" and self._toolkit.embeds_foreign_panes:
                inquiries.append(self._stands_in(element))
        await run_together(self._connection, inquiries)

    def _may_act(self, element: AtspiElement) -> bool:
        if self._toolkit.has_stock_actions:
            return element.role not in {"static", "panel", "label"}
        return element.role not in _STRUCTURE and element.role not in ENTRIES

    def actions(self, element: AtspiElement) -> Inquiry:
        ref, known = element.ref, (element.ref, element.states)
        if (
            known not in self._actions
            or self._toolkit.has_stock_actions
            or self._toolkit.reuses_paths
        ):
            (count,) = (
                (1,) if self._toolkit.has_stock_actions else (yield [ref.get("Action", "NActions")])
            )
            # Action.GetActions would say it all at once, but is suspected of crashing apps.
            indexes = range(min(count or 0, _MOST_ACTIONS))
            names = yield [ref.call("Action", "GetName", "i", index) for index in indexes]
            self._actions[known] = tuple(name or "" for name in names)
        element.actions = self._actions[known]

    def _shortcut(self, entry: AtspiElement) -> Inquiry:
        (binding,) = yield [entry.ref.call("Action", "GetKeyBinding", "i", 0)]
        entry.shortcut = shortcut(binding or "")

    def _words(self, element: AtspiElement, longest: int) -> Inquiry:
        ref = element.ref
        calls = [ref.get("Accessible", "Name")]
        is_wrapper = element.role in _STRUCTURE and len(element.children) != 1
        if not (is_wrapper or element.role == "static" or State.SHEET in element.marks):
            calls.append(ref.get("Accessible", "Description"))
        name, *description = yield calls
        element.name = name or element.name
        element.description = next(iter(description), "") or ""
        if not element.name and element.role.endswith("menu item"):
            yield from self._name_by_label(element)
        if "Text" not in element.interfaces or (
            element.text is not None and "editable" not in element.states
        ):
            return
        holds_value = element.role in ENTRIES or "editable" in element.states
        if holds_value or not (element.name or element.children):
            yield from self._text(element, longest)

    def _name_by_label(self, entry: AtspiElement) -> Inquiry:
        """Name a menu entry after its label, which GTK 4.18 neither lists nor gives a name."""
        (relations,) = yield [entry.ref.call("Accessible", "GetRelationSet")]
        labels = _labels(relations)
        lengths = yield [label.get("Text", "CharacterCount") for label in labels]
        texts = yield [
            label.call("Text", "GetText", "ii", 0, length or 0)
            for label, length in zip(labels, lengths, strict=True)
        ]
        entry.name = " ".join(filter(None, texts))

    def _text(self, element: AtspiElement, longest: int) -> Inquiry:
        ref = element.ref
        (length,) = yield [ref.get("Text", "CharacterCount")]
        length = length or 0
        if element.role == "password text":
            element.text = "\N{BULLET}" * length
        elif length > 0 and (yield from self._is_hidden(element)):
            element.role, element.text = "password text", "\N{BULLET}" * length
        elif length > 0:
            start = yield from self._first_shown(element)
            stop = length
            if length > longest:
                stop = min(length, start + longest)
                element.excerpt = Span(start, stop, length)
            else:
                element.first_shown, start = start, 0
            # GTK 4 takes an end of -1 as 0.
            (text,) = yield [ref.call("Text", "GetText", "ii", start, stop)]
            element.text = unpadded(text or "")
        else:
            element.text = ""
        if "focused" in element.states:
            yield from self._selection(element)

    def _is_hidden(self, element: AtspiElement) -> Generator[Sequence[MethodCall], list[Any], bool]:
        """Whether an entry draws other characters than those that it gives out."""
        if not self._toolkit.tells_hidden_text or "multi line" in element.states:
            return False
        ref = element.ref
        drawn, first = yield [
            ref.call("Text", "GetStringAtOffset", "iu", 0, _CHARACTER),
            ref.call("Text", "GetText", "ii", 0, 1),
        ]
        return bool(element.role in ENTRIES and drawn and drawn[0] and drawn[0][0] != first)

    def _first_shown(
        self, element: AtspiElement
    ) -> Generator[Sequence[MethodCall], list[Any], int]:
        view = element.extents.overlap(element.clip) if element.extents and element.clip else None
        has_lines = "multi line" in element.states and element.role in ENTRIES
        if not (view and has_lines and self._toolkit.finds_text_at_point):
            return 0
        x, y = view.x - element.shift.x + 2, view.y - element.shift.y + 2
        (offset,) = yield [
            element.ref.call("Text", "GetOffsetAtPoint", "iiu", x, y, SCREEN_COORDINATES)
        ]
        return max(offset or 0, 0)

    def _selection(self, element: AtspiElement) -> Inquiry:
        ref = element.ref
        caret, count = yield [ref.get("Text", "CaretOffset"), ref.call("Text", "GetNSelections")]
        element.caret = caret if isinstance(caret, int) else None
        if count and element.role != "password text":
            (span,) = yield [ref.call("Text", "GetSelection", "i", 0)]
            start, stop = sorted(span or (0, 0))
            stop = min(stop, start + _LONGEST_SELECTION)
            (text,) = yield [ref.call("Text", "GetText", "ii", start, stop)]
            element.selected_text = unpadded(text or "")

    def _field(self, element: AtspiElement) -> Inquiry:
        ref = element.ref
        calls = [ref.call("Accessible", "GetRelationSet")]
        if element.role in ENTRIES:
            calls.append(ref.call("Accessible", "GetAttributes"))
        if has_number := element.role in _NUMERIC and "Value" in element.interfaces:
            calls.append(ref.get("Value", "CurrentValue"))
        relations, *rest = yield calls
        if self._toolkit.has_stale_sliders and element.role == "slider" and element.extents:
            point = (*element.extents.centre, SCREEN_COORDINATES)
            yield [ref.call("Component", "GetAccessibleAtPoint", "iiu", *point)]
        element.labelled_by = tuple(map(key_of, _labels(relations)))
        if element.role in ENTRIES and (attributes := rest[0]):
            element.placeholder = attributes.get("placeholder-text") or attributes.get(
                "placeholder", ""
            )
            if element.role != "password text" and _is_named_secret(attributes):
                element.marks |= {State.SECRET, State.IN_CLEAR}
            if element.role == "date editor":
                element.description = element.description or attributes.get("text-input-type", "")
            elif any(holder.role == "date editor" for holder in element.lineage()):
                # Chromium calls an empty part 0, and a real zero 00.
                element.segment = "" if (said := attributes.get("valuetext")) == "0" else said
                if not element.placeholder and element.role == "spin button":
                    # Firefox has a hint only in the text of a part that is empty.
                    hint = "" if element.segment else element.text
                    element.placeholder = hint or _DATE_HINTS.get(element.name, "--")
        if has_number and isinstance(rest[-1], float):
            element.number = rest[-1]

    def _limits(self, gauge: AtspiElement) -> Inquiry:
        low, high = yield [gauge.ref.get("Value", f"{end}Value") for end in ("Minimum", "Maximum")]
        if isinstance(low, float) and isinstance(high, float) and low < high:
            gauge.limits = low, high

    def _position(self, bar: AtspiElement) -> Inquiry:
        (position,) = yield [bar.ref.get("Value", "CurrentValue")]
        pane = next((e for e in bar.lineage() if e.role == "scroll pane"), None)
        if pane and isinstance(position, float):
            pane.scrolled += position

    def _stands_in(self, button: AtspiElement) -> Inquiry:
        """Find out whether a toggle button is a drop-down's.

        LibreOffice hides each GtkComboBox between an entry and a button, which do its work.
        """
        box = button.parent
        if box and box.role == "filler" and box.child_count == 3 and len(box.children) < 3:
            (answer,) = yield [box.ref.call("Accessible", "GetChildAtIndex", "i", 1)]
            if (hidden := as_ref(answer)) and all(hidden != part.ref for part in box.children):
                (role,) = yield [hidden.call("Accessible", "GetRole")]
                button.opens_list = role_name(role) == "combo box"

    def _choice(self, element: AtspiElement) -> Inquiry:
        """Read a closed drop-down's value, which may be only its hidden list's selection."""
        holder: Ref | None = element.ref
        if "Selection" not in element.interfaces:
            if element.ref.bus != self._connection.root.bus:
                element.chosen = ""  # WebKit does not tell it, and the name is only a label.
            if not self._toolkit.selects_in_hidden_list or not element.child_count:
                return
            holder = as_ref((yield [element.ref.call("Accessible", "GetChildAtIndex", "i", 0)])[0])
        if holder and (
            option := as_ref((yield [holder.call("Selection", "GetSelectedChild", "i", 0)])[0])
        ):
            (name,) = yield [option.get("Accessible", "Name")]
            element.chosen = name or ""


def _labels(relations: Any) -> list[Ref]:
    return [Ref(*ref) for kind, refs in relations or () if kind == LABELLED_BY for ref in refs]


def _is_arrow_beside_entry(element: AtspiElement) -> bool:
    """Whether it is the button of a drop-down, which LibreOffice 25.2 calls a drop-down too."""
    box = element.parent
    is_nested = box and box.role == element.role == "combo box"
    return bool(box and is_nested and any(part.role in ENTRIES for part in box.children))


def _mark_time_field(element: AtspiElement) -> None:
    """Give Firefox's field for a time the roles of its field for a date. It calls it a group."""
    parts = element.children
    if element.role in {"panel", "grouping"} and "editable" in element.states:
        if [(p.role, "editable" in p.states) for p in parts[:2]] == [("spin button", False)] * 2:
            element.role = "date editor"
            for part in parts:
                part.role = "spin button" if part.role == "entry" else part.role


def _is_named_secret(attributes: dict[str, str]) -> bool:
    """Whether a page's own names for a field mean a secret."""
    return sounds_secret("\n".join(attributes.get(name, "") for name in ("id", "html-input-name")))
