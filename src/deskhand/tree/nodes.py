"""The immutable node that every driver produces and everything above reads."""

from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from deskhand.tree.addresses import CellRange
from deskhand.tree.geometry import Rect
from deskhand.tree.roles import Role

SPARE_TERMINAL_ROWS = 4
"""The blank rows at a terminal's foot which show that no line has left its screen yet."""


class State(StrEnum):
    """What is true of a node."""

    DISABLED = auto()
    FOCUSABLE = auto()
    FOCUSED = auto()
    EDITABLE = auto()
    CHECKABLE = auto()
    CHECKED = auto()
    MIXED = auto()
    SELECTABLE = auto()
    SELECTED = auto()
    EXPANDABLE = auto()
    EXPANDED = auto()
    HIDES_PLACEHOLDER = auto()  # a field that draws its placeholder only while it lacks the focus
    INVALID = auto()  # a field whose value the app has turned down
    DEFAULT = auto()  # the button that Return presses
    HEADER = auto()  # a cell that titles its column or row
    SHEET = auto()  # a spreadsheet, whose empty cells are left out, or one of its cells
    PARAGRAPH = auto()  # a field that is one paragraph of a document
    SEGMENTED = auto()  # a date or a time whose parts were left out, and that has no caret
    SCROLLABLE = auto()
    OFFSCREEN = auto()  # scrolled out of view; such nodes come only from a read that asks for them
    OUT_OF_REACH = auto()  # out of view, where no scrolling reaches
    OUT_OF_FLOW = auto()  # out of view, and it is not known whether scrolling reaches it
    ACTIVE = auto()  # a window that the app believes to have the keyboard
    MINIMIZED = auto()
    NO_TREE = auto()  # a window that only the desktop knows of
    MODAL = auto()
    BLOCKED = auto()  # a window behind a modal dialog; its contents are not read
    POPUP = auto()  # drawn in a temporary window of its own, as an open menu is
    SECRET = auto()
    IN_CLEAR = auto()  # a secret that the app may be drawing legibly
    CLIPPED = auto()  # the app tells only of the part that is in view
    ROUGH_COUNT = auto()  # a list whose `rows` may count titles, or rows that are hidden
    MAY_BE_FROZEN = auto()  # a table over whose columns the app may draw its first, and not tell
    MAY_SCROLL = auto()  # it may go on out of view, and nothing tells whether it does
    OPAQUE = auto()  # the app draws things in it, and tells of none
    CANVAS = auto()  # an image that the app paints, perhaps with words
    TRUNCATED = auto()  # a limit stopped the read here
    BORROWED_NAME = auto()  # a field that has only the name of the group that it is in
    DRAWN_AS_BUTTON = auto()  # a check box that a person sees as a button that stays down
    UNDRAWN = auto()  # a twin that the app lists and does not draw
    IN_RED = auto()  # a text or a field that is drawn in red or on red, as an error is
    ANSWER = auto()  # a text that came up after a command, with few others
    LAYERED = auto()  # a window or a page in which something floats, as a dialog does
    WARNING_SIGN = auto()  # the innermost element around an amber sign that has no words
    ERROR_SIGN = auto()  # the same for a red one
    COVERED = auto()  # a control that a click would not reach
    MAY_BE_DISABLED = auto()  # of a kind whose toolkit does not tell
    SET_ASIDE = auto()  # a window whose contents are left out, since another has been chosen
    LOADING = auto()  # a page that is still arriving
    TERMINAL = auto()  # a text area that shows only the end of what it holds
    FILE_DIALOG = auto()
    SPINNER = auto()  # a sign of waiting, which may or may not be turning
    SEEN = auto()  # made from pixels: the app tells nothing of it
    NAME_SEEN = auto()  # the app tells of it, and its name is the text that is drawn on it
    READ = auto()  # a window with no tree, whose pixels have been read
    HAS_ICONS = auto()  # read from pixels, with a drawing in it that may be a button
    ONE_PIECE = auto()  # read from pixels, in which nothing tells where a widget or a dialog ends


_UNSEEN = {State.TRUNCATED, State.CLIPPED, State.OPAQUE, State.BLOCKED, State.MINIMIZED}
_UNSEEN |= {State.LOADING}


class Verb(StrEnum):
    """What the accessibility route can do to a node, faithfully and without raising its window."""

    PRESS = auto()
    FOCUS = auto()
    SELECT = auto()
    CHOOSE = auto()
    SET_TEXT = auto()
    INSERT_TEXT = auto()
    SET_NUMBER = auto()
    DISCLOSE = auto()
    """Take the focus in the active window, without which it hides its kind and its value."""


RAISE = "Raise"
"""The named action that every window has. It brings the window to the front."""


class Span(NamedTuple):
    """The part of a longer sequence that is present: `start` up to `stop`, of `total`."""

    start: int
    stop: int
    total: int


class Record(NamedTuple):
    """The texts that say whom or what a control is for. See `tree/records`."""

    texts: tuple[tuple[str, str], ...] = ()
    """Each with the key of its node."""
    is_repeated: bool = False
    """Whether the control is one of several of its name, so that only these tell it apart."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(text for _, text in self.texts)


class Label(NamedTuple):
    """A text that stands beside a field or over it, and was taken for its name."""

    key: str
    bounds: Rect | None


class Node(NamedTuple):
    """One element of an app."""

    key: str
    """The driver's name for the object behind the node. It lasts as long as the object."""
    role: Role
    name: str = ""
    value: str | None = None
    description: str = ""
    placeholder: str = ""
    states: frozenset[State] = frozenset()
    bounds: Rect | None = None
    """The box on the screen, cut to the part that is scrolled into view."""
    children: tuple["Node", ...] = ()
    can: frozenset[Verb] = frozenset()
    actions: tuple[str, ...] = ()
    """Named actions other than the plain press."""
    notable_actions: tuple[str, ...] = ()
    """The named actions that are worth a mention on the node's line."""
    toolkit_id: str = ""
    """The id that the app's author gave it. Only a read that asks for those has them."""
    shortcut: str = ""
    """The keys that a menu's entry shows beside its name, such as `Ctrl+S`."""
    icon: str = ""
    """What the icon shows, such as `view-refresh`, where the node's name is only an icon's."""
    labelled_by: tuple[str, ...] = ()
    """The keys of the nodes that the app says are its labels."""
    label: Label | None = None
    """The text that it is named after, if only their places tie them together."""
    label_boxes: tuple[Rect, ...] = ()
    """The boxes in which its name is drawn, if those are outside it."""
    opener: str = ""
    """On an open menu or a drop-down's list, the key of the node that opened it."""
    page_of: str = ""
    """On the outermost nodes of a tab's page, the key of the tab."""
    stands_for: str = ""
    """On a node that the driver made up, such as a row, the key of the object to act on."""
    record: Record = Record()
    """Never shown to a caller: no secret is masked in it."""
    former_role: Role | None = None
    """The role that release 0.1.0 gave it, where that was another. Locks know it by that one."""
    limits: tuple[float, float] | None = None
    """The lowest and the highest value of a progress bar or a slider."""
    rows: Span | None = None
    """Which rows of a list or table are in view, where not all are."""
    cells: CellRange | None = None
    """Which cells of a spreadsheet are in view."""
    column: int = -1
    """On a table's cell, its place in its row, where the driver tells. Empty cells are left out."""
    outside: int = 0
    """How many other elements below this one are scrolled out of view."""
    scrolled: float = 0
    """The sum of its scroll bars' positions, good only for noticing that one has moved."""
    excerpt: Span | None = None
    """Which characters of a very long text `value` holds."""
    first_shown: int = 0
    """The offset in `value` of the first character that is scrolled into view."""
    caret: int | None = None
    selected_text: str = ""
    window: int | None = None
    """On a top-level node, the handle of its window."""
    title: str = ""
    """On a top-level node, what its title bar says, where the app tells another name."""
    blanks: tuple[Rect, ...] = ()
    """On a top-level node, the boxes of the containers in it that tell of nothing inside."""
    told: tuple[Rect, ...] = ()
    """On a top-level node, the boxes whose pixels the tree accounts for, icons and rules too."""
    images: tuple[Rect, ...] = ()
    """On a top-level node, the boxes of the images in view that have room for a word."""
    doubts: tuple[str, ...] = ()
    """On a node that was seen, the words that may be misread. Never shown to a caller."""
    id: int = -1
    """The number that callers use. The engine gives it."""

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """The tree with `change` applied to each node, children first."""
        if not self.children:
            return change(self)
        return change(self._replace(children=tuple(c.mapped(change) for c in self.children)))

    def adding(self, *states: State) -> "Node":
        """The node with these states added."""
        return self._replace(states=self.states.union(states))

    @property
    def text(self) -> str:
        """What a row or an option is known by: the first name in it that is no cell's address."""
        return next((n.name for n in self.walk() if n.name and State.SHEET not in n.states), "")

    @property
    def locked_role(self) -> Role:
        """The role that locks know the node by."""
        return self.former_role or self.role

    @property
    def is_hidden(self) -> bool:
        """Whether it is a secret field whose text the app itself hides."""
        return State.SECRET in self.states and State.IN_CLEAR not in self.states

    @property
    def is_unread(self) -> bool:
        """Whether it is a window of which neither a tree nor its pixels have told anything."""
        return State.NO_TREE in self.states and State.READ not in self.states

    @property
    def is_partial(self) -> bool:
        """Whether some of what lies directly in this node is missing from the tree."""
        hidden = self.states & _UNSEEN
        return bool(hidden or self.rows or self.outside or self.excerpt)


class Tree:
    """A root node, indexed."""

    def __init__(self, root: Node, unmasked: "Tree | None" = None) -> None:
        self.root = root
        self.unmasked = unmasked
        """If a known secret is masked in it, the tree as it was: for verdicts, never for output."""
        self.nodes = list(root.walk())
        self.by_key = {node.key: node for node in self.nodes}
        self.by_id = {node.id: node for node in self.nodes}
        self._parents = {child.key: node for node in self.nodes for child in node.children}

    def parent(self, node: Node) -> Node | None:
        return self._parents.get(node.key)

    def lineage(self, node: Node) -> Iterator[Node]:
        """The node, then its ancestors from the nearest."""
        current: Node | None = node
        while current is not None:
            yield current
            current = self._parents.get(current.key)

    def within(self, node: Node, state: State) -> bool:
        """Whether the node or one of its ancestors has the state."""
        return any(state in holder.states for holder in self.lineage(node))

    def in_clear(self, node: Node) -> Node:
        """A node with no secret masked in it. It is for comparing, and never for output."""
        return (self.unmasked or self).by_key.get(node.key, node)

    def having(self, state: State) -> list[Node]:
        """The nodes that have the state."""
        return [node for node in self.nodes if state in node.states]

    @property
    def focus(self) -> Node | None:
        """The innermost focused node of the first window that has one."""
        for window in self.root.children:
            if focused := [node for node in window.walk() if State.FOCUSED in node.states]:
                return focused[-1]
        return None
