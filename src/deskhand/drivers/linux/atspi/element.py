"""An accessible object as a read finds it, in AT-SPI's own words."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.tree.addresses import CellRange
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Span, State

SLIVER = 6


@dataclass(slots=True, eq=False)
class AtspiElement:
    """One object, which the stages of a read fill in."""

    ref: Ref
    key: str
    parent: "AtspiElement | None" = None
    depth: int = 0
    role: str = ""
    interfaces: frozenset[str] = frozenset()
    states: frozenset[str] = frozenset()
    marks: set[State] = field(default_factory=set)
    """What the read itself found out, in the tree's words."""
    extents: Rect | None = None
    """The box in the toolkit's coordinates, after `shift` has corrected them."""
    shift: Point = Point(0, 0)  # noqa: RUF009 - a tuple
    clip: Rect | None = None
    """The view that it shows through, in the same coordinates."""
    bounds: Rect | None = None
    """The visible part, in screen pixels."""
    name: str = ""
    description: str = ""
    placeholder: str = ""
    shortcut: str = ""
    toolkit_id: str = ""
    text: str | None = None
    mixed_text: str = ""
    """The text with a mark for each child, where no child holds that text."""
    number: float | None = None
    limits: tuple[float, float] | None = None
    segment: str | None = None
    """What a part of a date or a time shows."""
    chosen: str | None = None
    """The name of a closed drop-down's current option."""
    opens_list: bool = False
    """Whether it is a drop-down in all but its role, together with any entry beside it."""
    is_widget_holder: bool = False
    """Whether it is a toolbar's panel for one widget, which is its child once that is known."""
    actions: tuple[str, ...] = ()
    labelled_by: tuple[str, ...] = ()
    plug: Ref | None = None
    """The one child, if that is in another process and is not listed."""
    index: int = 0
    """The place among all its parent's children, as the app lists them."""
    child_count: int = 0
    children: list["AtspiElement"] = field(default_factory=list)
    cell: tuple[int, int] | None = None
    """The row and column in the app's model, in a table that is read cell by cell."""
    body: Rect | None = None
    """On a table, the box in which its cells show, clear of its titles."""
    rows_height: int = 0
    """On a Qt table or list, the distance from the top of its first row to the end of its last."""
    drawn_columns: dict[int, int] = field(default_factory=dict)
    """On a table, the place at which each of its model's columns is drawn."""
    far_columns: dict[int, Rect | None] = field(default_factory=dict)
    """On a table, the box of a cell that is out of view in each column that has one."""
    is_scrolled_sideways: bool = False
    """Whether one of a table's columns that are out of view comes before those in view."""
    is_mirrored: bool = False
    """Whether a table is laid out from right to left."""
    rows: Span | None = None
    cells: CellRange | None = None
    outside: int = 0
    """How many children are scrolled out of view."""
    outside_before: int = 0
    """How many of those children come before the first that is in view."""
    outside_boxes: list[Rect] = field(default_factory=list)
    """The boxes of those children that have one."""
    is_unplaced: bool = False
    """Whether it is scrolled away, with no box or a stale one. So is all that it holds."""
    is_whole: bool = False
    """Whether a document that lists only what is in view has had the rest added."""
    scrolled: float = 0
    excerpt: Span | None = None
    first_shown: int = 0
    caret: int | None = None
    selected_text: str = ""
    window: int | None = None

    def child(self, ref: Ref, index: int = 0) -> "AtspiElement":
        return AtspiElement(ref, key_of(ref), self, self.depth + 1, shift=self.shift, index=index)

    def walk(self) -> Iterator["AtspiElement"]:
        stack = [self]
        while stack:
            element = stack.pop()
            yield element
            stack.extend(reversed(element.children))

    @property
    def is_in_page(self) -> bool:
        return any(holder.role == "document web" for holder in self.lineage())

    def lineage(self) -> Iterator["AtspiElement"]:
        element: AtspiElement | None = self
        while element:
            yield element
            element = element.parent


def shows_in(extents: Rect, view: Rect) -> bool:
    """Whether enough of the box is in the view. A sliver at the edge is under the view's border."""
    seen = extents.overlap(view)
    return bool(seen and all(seen[n] >= min(extents[n], view[n], SLIVER) for n in (2, 3)))


def key_of(ref: Ref) -> str:
    """The key of the node for an object."""
    return ref.bus + ref.path.removeprefix("/org/a11y/atspi/accessible")
