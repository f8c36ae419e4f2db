"""The widgets of an app in memory, and the tree that they make: a column of rows of one height."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, Span, State, Verb
from deskhand.tree.roles import PRESSABLE, ROWS, TEXT_ENTRIES, TOGGLES, Role

WIDTH, ROW_HEIGHT = 300, 20
_NUMBERS = {Role.SLIDER, Role.SPIN_BUTTON}
_keys = itertools.count()


@dataclass(eq=False)
class Widget:
    """An object of an app. A test changes it as it likes, and the app announces that."""

    role: Role
    name: str = ""
    children: list["Widget"] = field(default_factory=list)
    """Of a menu item or a combo box, the entries that it opens."""
    value: str | None = None
    states: set[State] = field(default_factory=set)
    can: set[Verb] | None = None
    """By default, what its role has in most toolkits."""
    on_press: Callable[[], object] | None = None
    """Runs when it is pressed, chosen or opened."""
    on_hover: Callable[[], object] | None = None
    on_leave: Callable[[], object] | None = None
    """Runs when the focus goes to another widget."""
    accept: Callable[[str], str] = str
    """Gives the value that the app makes of the one that it is given."""
    actions: dict[str, Callable[[], object]] = field(default_factory=dict)
    limits: tuple[float, float] | None = None
    rows_in_view: int | None = None
    first_row: int = 0
    is_all_selected: bool = False
    key: str = field(default_factory=lambda: f"widget {next(_keys)}")

    def __post_init__(self) -> None:
        if self.can is None:
            self.can = _usual_verbs(self.role)
        if self.role in TEXT_ENTRIES:
            self.states |= {State.EDITABLE}
            self.value = self.value or ""
        if self.role in TOGGLES:
            self.states |= {State.CHECKABLE}
        if self.role in ROWS:
            self.states |= {State.SELECTABLE}
        if self.opens_popup:
            self.states |= {State.EXPANDABLE}

    @property
    def opens_popup(self) -> bool:
        return self.role in {Role.MENU_ITEM, Role.COMBO_BOX} and bool(self.children)

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def scroll(self, rows: int) -> None:
        last = len(self.children) - (self.rows_in_view or len(self.children))
        self.first_row = min(max(self.first_row + rows, 0), last)


def render(widget: Widget, at: Point, *, offscreen: bool = False) -> Node:
    """A widget as a node, with its top left corner at a point."""
    node = Node(
        widget.key,
        widget.role,
        widget.name,
        widget.value,
        states=frozenset(widget.states),
        bounds=Rect(*at, WIDTH, ROW_HEIGHT),
        can=frozenset(widget.can or ()),
        actions=tuple(widget.actions),
    )
    if widget.opens_popup:
        if State.EXPANDED not in widget.states:
            return node
        entries, box = _column(widget.children, Point(at.x + WIDTH, at.y), offscreen)
        popup = Node(f"{widget.key} menu", Role.MENU, bounds=box, children=entries)
        return node._replace(children=(popup.adding(State.POPUP),))
    if not widget.children:
        return node
    if widget.rows_in_view is None:
        children, box = _column(widget.children, at, offscreen)
        return node._replace(children=children, bounds=box)
    start, stop = widget.first_row, widget.first_row + widget.rows_in_view
    rows, _ = _column(widget.children, Point(at.x, at.y - start * ROW_HEIGHT), offscreen)
    node = node._replace(bounds=Rect(*at, WIDTH, widget.rows_in_view * ROW_HEIGHT))
    if not offscreen:
        return node._replace(children=rows[start:stop], rows=Span(start, stop, len(rows)))
    marked = (
        row if start <= n < stop else row.adding(State.OFFSCREEN) for n, row in enumerate(rows)
    )
    return node._replace(children=tuple(marked))


def _column(widgets: list[Widget], at: Point, offscreen: bool) -> tuple[tuple[Node, ...], Rect]:
    nodes, y = [], at.y
    for widget in widgets:
        nodes.append(node := render(widget, Point(at.x, y), offscreen=offscreen))
        y = node.bounds.bottom if node.bounds else y
    return tuple(nodes), Rect(*at, WIDTH, y - at.y)


def _usual_verbs(role: Role) -> set[Verb]:
    verbs = {Verb.PRESS} if role in PRESSABLE or role is Role.COMBO_BOX else set()
    if role in TEXT_ENTRIES:
        verbs |= {Verb.FOCUS, Verb.SET_TEXT, Verb.INSERT_TEXT}
    if role in _NUMBERS:
        verbs.add(Verb.SET_NUMBER)
    if role in ROWS:
        verbs.add(Verb.SELECT)
    return verbs
