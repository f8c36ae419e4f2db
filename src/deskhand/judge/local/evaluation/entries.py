"""A node as the local judge sees it: with its holders, its kinds and its labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.texts import Text, text_of
from deskhand.judge.local.nouns import Sort
from deskhand.tree.nodes import Node
from deskhand.tree.roles import ROWS, Role

_TOTAL = re.compile(r"(?i)(?:grand |sub)?total\b|sum(?:me)?\b|gesamt")


class Label(NamedTuple):
    """A text by which an element can be called."""

    raw: str
    text: Text
    source: Source
    value: str | None = None
    """What it introduces, where it is the caption in a text such as "Lines: 5"."""


@dataclass(eq=False, slots=True)
class Entry:
    """A node, with what is known of it from the rest of the screen."""

    node: Node
    parent: "Entry | None"
    index: int
    """The place in reading order."""
    stop: int = 0
    """The index after that of the last thing in it."""
    layer: float = 0
    """The higher, the further in front: a window, the page in a browser, a dialog, a popup."""
    children: list["Entry"] = field(default_factory=list)
    sorts: set[str] = field(default_factory=set)
    labels: list[Label] = field(default_factory=list)
    header: "Entry | None" = None
    heading: "Entry | None" = None
    """The heading that it comes under."""

    def holds(self, other: "Entry") -> bool:
        return self.index <= other.index < self.stop

    def lineage(self) -> Iterator["Entry"]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.parent

    @property
    def row(self) -> "Entry | None":
        return next((entry for entry in self.lineage() if entry.node.role in ROWS), None)

    @property
    def window(self) -> "Entry":
        return [self, *(e for e in self.lineage() if e.node.role is not Role.APPLICATION)][-1]

    @property
    def is_in_page(self) -> bool:
        return any(entry.node.role is Role.WEB_AREA for entry in self.lineage())

    @property
    def is_data(self) -> bool:
        """Whether it is a row, and not a table's titles."""
        return not self.sorts.isdisjoint(ROWS)

    @property
    def is_filler(self) -> bool:
        """Whether it is one cell across a table, such as "No results"."""
        table = self.parent.children if self.parent else []
        titles = next((row for row in table[:2] if Sort.HEADER_ROW in row.sorts), None)
        is_wide = len(self.children) == 1 and self.children[0].node.bounds == self.node.bounds
        return is_wide and bool(titles and len(titles.children) > 1)

    @property
    def is_total(self) -> bool:
        """Whether it is a row that sums up those before it."""
        is_last = self.parent and self.parent.children[-1] is self
        title = next((node.name for node in self.node.walk() if node.name), "")
        return bool(_TOTAL.match(title) if is_last else _TOTAL.fullmatch(title.rstrip(":")))

    def label(self, text: str | None, source: Source, value: str | None = None) -> None:
        if text and not text.isspace():
            self.labels.append(Label(text, text_of(text), source, value))
