"""What xa11y said of an element, as plain data that can leave the worker."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from deskhand.tree.geometry import Rect


@dataclass(eq=False)
class RawElement:
    """An element in xa11y's own words."""

    path: str
    """Its place in one read, such as `0/2/1`."""
    role: str
    name: str = ""
    value: str = ""
    description: str = ""
    number: float | None = None
    limits: tuple[float, float] | None = None
    actions: tuple[str, ...] = ()
    bounds: Rect | None = None
    flags: frozenset[str] = frozenset()
    """The boolean states that hold."""
    checked: str | None = None
    expanded: bool | None = None
    raw: Mapping[str, object] = field(default_factory=dict)
    stable_id: str = ""
    children: list["RawElement"] = field(default_factory=list)
    is_cut: bool = False
    """Whether a limit kept its children from being read."""

    @property
    def native_role(self) -> str:
        return str(self.raw.get("atspi_role") or self.raw.get("ax_role") or "")

    def walk(self) -> Iterator["RawElement"]:
        yield self
        for child in self.children:
            yield from child.walk()
