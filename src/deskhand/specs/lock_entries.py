"""The entries of a lock file, and their JSON form.

The models are plain dataclasses that pydantic validates and serialises, so that a command which
reads and writes no lock does not import pydantic. Fields are written in the order of their
declaration, and left out when they have their default.
"""

import functools
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from deskhand.judge.query_text import read_claim

if TYPE_CHECKING:
    from pydantic import ConfigDict, TypeAdapter


@dataclass(frozen=True)
class Locator:
    """A description of an element, by which a later run finds it again with no judge."""

    __pydantic_config__: ClassVar["ConfigDict"] = {
        "alias_generator": lambda field: "in" if field == "container" else field
    }

    role: str
    name: str = ""
    row: str = ""
    """The text of the row that holds it."""
    container: str = ""
    """The role and name of the nearest named element around it. Its JSON key is `in`."""
    ordinal: int | None = None
    """Its index among the elements that the four fields above fit, if there are several."""
    of: int | None = None
    """How many those are."""
    place: int | None = None
    """Its index among all elements of its role, if the step's words go by position."""

    @property
    def identity(self) -> "Locator":
        """The locator without the numbers that tell alike elements apart."""
        return Locator(self.role, self.name, self.row, self.container)


@dataclass(frozen=True)
class TargetEntry:
    """The element that a target meant."""

    element: Locator
    others: str = ""
    """A short hash of each other element of its role, with spaces between. None of them heals."""
    marginal: bool = False
    """Whether the judge was less than sure, and so is asked again unless the mode forbids it."""


@dataclass(frozen=True)
class QueriesEntry:
    """What a step's claims meant when the local judge passed them."""

    queries: tuple[str, ...]
    """One for each claim. It is missing or empty where the words must be parsed each time."""

    def __post_init__(self) -> None:
        for query in filter(None, self.queries):
            read_claim(query)


@dataclass(frozen=True)
class ScreenEntry:
    """A hash of the tree on which a hosted judge passed a step's claims."""

    screen: str


@dataclass(frozen=True)
class PlainLocator:
    """A locator of plain's version 2."""

    identity: str
    """Such as: button "Send" in group "Bar"."""
    ordinal: int | None = None
    of: int | None = None
    layout: Any = None
    """plain's hash of the layout, if the words went by position. Deskhand cannot check it."""


@dataclass(frozen=True)
class PlainTargetEntry:
    """The element that a target meant, in plain's version 2."""

    locator: PlainLocator


@dataclass(frozen=True)
class PlainClaimsEntry:
    """The state in which claims passed, in plain's version 2. Deskhand cannot check it."""

    state: str


LockEntry = TargetEntry | QueriesEntry | ScreenEntry | PlainTargetEntry | PlainClaimsEntry
_SHAPE_BY_KEY: dict[str, type] = {
    "element": TargetEntry,
    "queries": QueriesEntry,
    "locator": PlainTargetEntry,
    "screen": ScreenEntry,
    "state": PlainClaimsEntry,
}


def parse_entry(data: Any) -> LockEntry:
    """The entry that JSON data stands for, or a `ValueError`. Unknown keys are passed over."""
    for key, shape in _SHAPE_BY_KEY.items():
        if isinstance(data, dict) and key in data:
            # Only from JSON does strict validation build a dataclass, a tuple or an enum.
            return _adapter(shape).validate_json(json.dumps(data), strict=True)
    raise ValueError("The entry has none of the known shapes.")


def entry_as_json(entry: LockEntry) -> Any:
    shape: type = type(entry)
    return _adapter(shape).dump_python(entry, mode="json", by_alias=True, exclude_defaults=True)


@functools.cache
def _adapter(shape: type) -> "TypeAdapter[LockEntry]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
