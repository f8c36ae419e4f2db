"""Queries: what a target or a claim asks of a screen, as data with no grammar left in it.

A parser makes them from words, and never sees the screen. Words that can be read in several ways
give `AnyTarget` or `AnyClaim`, and the screen decides which reading makes sense.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum, auto


class Form(StrEnum):
    """How a name and a noun stand to each other."""

    PLAIN = auto()  # "the Save button"; the words are so simple that not finding it means absent
    WORDY = auto()  # the same, where the name has words that may be grammar
    PURPOSE = auto()  # "the button that saves my work"
    NOUN_IN_NAME = auto()  # the name "search box" holds its own noun
    CAPITAL_NOUN = auto()  # in "Close Tab" the noun is more likely a part of the name
    WHOLE_NAME = auto()  # "radio" in "the radio button" is a name only if it is all of one
    PERSON = auto()  # "Ada", in "Ada's row", may be a part of Ada Lovelace
    COLUMN = auto()  # "seats", in "Ada has 42 seats", is the title of a cell or a field
    EXACT_NAME = auto()  # "My account" begins with what looks like an article


class Trait(StrEnum):
    """A state that an element has or lacks."""

    CHECKED = auto()
    MIXED = auto()
    SWITCHED_ON = auto()  # "enabled", said of a setting
    SELECTED = auto()
    ACTIVE = auto()
    FOCUSED = auto()
    ENABLED = auto()
    EXPANDED = auto()
    OPEN = auto()
    EDITABLE = auto()
    INVALID = auto()
    EMPTY = auto()


class Side(StrEnum):
    """The direction in which one element lies from another."""

    LEFT = "left of"
    RIGHT = "right of"
    ABOVE = "above"
    BELOW = "below"
    BESIDE = "beside"
    AFTER = "after"
    BEFORE = "before"


class Link(StrEnum):
    """How an element belongs to its scope."""

    IN = auto()
    HOLDING = auto()  # "the row with Ada"
    SAME_ROW = auto()


class Test(StrEnum):
    """How something that is shown is held against a value."""

    IS = auto()
    EXACTLY = auto()
    SHOWS = auto()  # all of a one-line value, or whole words of a longer text
    CONTAINS = auto()
    STARTS = auto()
    ENDS = auto()
    MATCHES = auto()
    MORE = auto()
    LESS = auto()
    AT_LEAST = auto()
    AT_MOST = auto()


class Writing(StrEnum):
    """How a value was written, which says how far a mismatch can be trusted."""

    QUOTED = auto()  # exact, down to its letter case
    LITERAL = auto()  # surely a value, such as 42 or Peru
    WORDS = auto()  # perhaps only a description, as "wrong" is in "the name is wrong"


@dataclass(frozen=True)
class Value:
    """A text, number or date that a claim gives."""

    text: str
    writing: Writing = Writing.QUOTED
    expects_failure: bool = False
    """Whether the claim is about an error, so that a text which reports one may bear it out."""


@dataclass(frozen=True)
class Named:
    """The elements with a name, of a kind, or both."""

    name: str = ""
    """As it was written, with any quotation marks."""
    noun: str = ""
    """A word of `local/nouns.py`."""
    form: Form = Form.PLAIN
    opens: bool = False
    """Whether the name opens a sentence, so that its first capital shows nothing."""


@dataclass(frozen=True)
class Attribute:
    """One bracket of a selector."""

    name: str
    text: str
    is_pattern: bool = False


@dataclass(frozen=True)
class Selector:
    """The elements of a role with some attributes, inside those of another selector."""

    role: str = ""
    attributes: tuple[Attribute, ...] = ()
    inside: "Selector | None" = None


@dataclass(frozen=True)
class WithState:
    target: "Target"
    trait: Trait
    wanted: bool = True


@dataclass(frozen=True)
class Nth:
    """One of several by its place: from 0, or from -1 at the end. None is a place such as
    "middle", which only a hosted judge can tell."""

    target: "Target"
    index: int | None


@dataclass(frozen=True)
class AtEdge:
    target: "Target"
    edges: tuple[str, ...]
    """One or two of top, bottom, left and right."""


@dataclass(frozen=True)
class Within:
    target: "Target"
    scope: "Target"
    link: Link = Link.IN


@dataclass(frozen=True)
class InZone:
    """An element in a part of its window, such as a header bar, that may have no node."""

    target: "Target"
    scope: "Target"
    zone: str = ""
    """top, bottom or side; empty if the words do not say."""


@dataclass(frozen=True)
class Near:
    target: "Target"
    side: Side
    anchor: "Target"
    index: int = 0


@dataclass(frozen=True)
class Between:
    target: "Target"
    first: "Target"
    second: "Target"


@dataclass(frozen=True)
class Extreme:
    """The cell with the highest or the lowest value in a column."""

    column: "Target"
    is_highest: bool


@dataclass(frozen=True)
class Listing:
    """A list of some things, such as orders, or a row of one. The screen has to say that it is."""

    target: "Target"
    thing: str
    needs_proof: bool = True
    """If not, since other words pick out the rows, the list must only not be of other things."""


@dataclass(frozen=True)
class UnlikelyTarget:
    """A reading that passes over a word, such as "big"."""

    target: "Target"


@dataclass(frozen=True)
class AnyTarget:
    readings: tuple["Target", ...] = ()


Relative = WithState | Nth | AtEdge | Near | Between | Extreme
"""The targets that pass from element to element as the screen changes."""
Target = Named | Selector | Within | InZone | Relative | Listing | UnlikelyTarget | AnyTarget


@dataclass(frozen=True)
class Exists:
    """A person could see such an element."""

    target: Target
    scope: Target | None = None
    may_be_a_view: bool = False
    """Whether words such as "the Settings" may mean what a button opens, and not the button."""


@dataclass(frozen=True)
class ShowsText:
    """A person could read this text somewhere."""

    value: Value


@dataclass(frozen=True)
class HasState:
    target: Target
    trait: Trait


@dataclass(frozen=True)
class HasValue:
    """What an element shows or holds passes a test."""

    target: Target
    test: Test
    value: Value


@dataclass(frozen=True)
class HasTitle:
    """The title of a window passes a test. With no target, it is the main window."""

    test: Test
    value: Value
    target: Target | None = None


@dataclass(frozen=True)
class IsChosen:
    """A drop-down shows this option, or a radio button or a tab of this name is the one chosen."""

    value: Value


@dataclass(frozen=True)
class CellTest:
    """A row's cell in a column passes a test. With no column, any of its cells does."""

    test: Test
    value: Value
    column: Target | None = None


@dataclass(frozen=True)
class Count:
    """How many such elements there are, or how many of them meet a condition or fail it."""

    target: Target
    test: Test
    number: int
    scope: Target | None = None
    condition: Trait | CellTest | None = None
    wanted: bool = True


@dataclass(frozen=True)
class StatedCount:
    """The app has done the counting itself: "5 lines", or "Lines: 5"."""

    things: str
    test: Test
    number: int
    scope: Target | None = None


@dataclass(frozen=True)
class Position:
    target: Target
    side: Side
    other: Target
    is_direct: bool = False


@dataclass(frozen=True)
class Same:
    """Two targets are one element, or parts of one row."""

    target: Target
    other: Target


@dataclass(frozen=True)
class Compares:
    """One element's value passes a test against another's."""

    target: Target
    test: Test
    other: Target


@dataclass(frozen=True)
class Sorted:
    """A column or a list is in order. With no direction, either will do."""

    target: Target
    is_ascending: bool | None = None


@dataclass(frozen=True)
class SettingOn:
    """The check box or switch whose name says this is on: "line numbers", which are shown."""

    name: str
    is_about_showing: bool = False


@dataclass(frozen=True)
class Possible:
    """The control that does this is enabled."""

    action: str


@dataclass(frozen=True)
class Reported:
    """A message has all these words, and denies or affirms them as the claim does."""

    words: str
    is_denied: bool | None = False
    """None where the claim only gives the message's topic."""
    scope: Target | None = None


@dataclass(frozen=True)
class Not:
    claim: "Claim"


@dataclass(frozen=True)
class And:
    claims: tuple["Claim", ...]


@dataclass(frozen=True)
class Only:
    """A claim holds of its elements, and of no others of their kind."""

    claim: "Claim"


@dataclass(frozen=True)
class InView:
    """A claim holds of what a person sees without scrolling."""

    claim: "Claim"


@dataclass(frozen=True)
class UnlikelyClaim:
    """A reading that stands only where no other makes as much sense."""

    claim: "Claim"


@dataclass(frozen=True)
class AnyClaim:
    readings: tuple["Claim", ...] = ()


SimpleClaim = (
    Exists
    | ShowsText
    | HasState
    | HasValue
    | HasTitle
    | IsChosen
    | Count
    | StatedCount
    | Position
    | Same
    | Compares
    | Sorted
    | SettingOn
    | Possible
    | Reported
)
Claim = SimpleClaim | Not | And | Only | InView | UnlikelyClaim | AnyClaim


@dataclass(frozen=True)
class Question:
    """What `read` is asked: the elements that it is about, in the order in which they are tried."""

    topics: tuple[Target, ...]
    words: str = ""
    """The question's words that carry meaning. A line that has them all may be the answer."""
    asks_for_title: bool = False


def parts_of(query: object) -> Iterator[object]:
    """The query and each query in it, once. Readings share their parts."""
    stack, seen = [query], set()
    while stack:
        part = stack.pop()
        if isinstance(part, tuple):
            stack += part
        elif is_dataclass(part) and id(part) not in seen:
            seen.add(id(part))
            yield part
            stack += [getattr(part, field.name) for field in fields(part)]


def wordings_of(query: object) -> list[str]:
    """The values and the names that a query gives, without quotation marks."""
    values = (part.text for part in parts_of(query) if isinstance(part, Value))
    names = (part.name.strip('"') for part in parts_of(query) if isinstance(part, Named))
    return list(dict.fromkeys(filter(None, (*values, *names))))


def has_selector(query: object) -> bool:
    return any(isinstance(part, Selector) for part in parts_of(query))
