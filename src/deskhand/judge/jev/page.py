"""A tree as the service may see it: masked, and in numbered lines."""

import re
from collections.abc import Callable, Iterable

from deskhand.judge.base import JudgeInput
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import LONGEST_VALUE, describe, outline
from deskhand.tree.redact import redact_fields
from deskhand.tree.text import missing_parts, one_line

_SPATIAL = re.compile(
    r"\b(left|right|top|bottom|upper|lower|above|below|under|over|beneath|underneath|beside|next"
    r"|between|near|close[rs]t?|far|farthest|furthest|adjacent|corner|middle|cent(er|re)|side|edge"
    r"|column|align|overlap|level|large|big|small|wide|narrow|tall|short|high|low)"
    r"(e?[rd]|e?st|ge(r|st)|most|s|ly|ped)?\b",
    re.IGNORECASE,
)
_DEEPEST_INDENT = 32


def is_spatial(words: str) -> bool:
    """Whether the words may turn on position or size. Words in other alphabets always may."""
    return bool(_SPATIAL.search(words)) or any(c.isalpha() and not c.isascii() for c in words)


class Page:
    """A masked tree in lines. Line `n` shows `nodes[n]`, with its id only if `words` mention it."""

    def __init__(self, judged: JudgeInput, mask: Callable[[str], str], words: str) -> None:
        self.mask = mask
        self.title = mask(judged.title)
        # Masking comes before rendering, where a cut or an escape would disguise a secret.
        self.tree = Tree(redact_fields(judged.tree.root).mapped(self._masked))
        self.nodes = self.tree.nodes
        self.numbers = {node.key: number for number, node in enumerate(self.nodes)}
        self._depths = [min(line.depth, _DEEPEST_INDENT) for line in outline(self.tree.root)]
        self._mentioned = set(re.findall(r"#\d+", words))
        self._originals = judged.tree.by_key

    def original(self, number: int) -> Node:
        """The caller's own, unmasked node for a line."""
        return self._originals[self.nodes[number].key]

    def lineage(self, number: int) -> list[int]:
        return [self.numbers[node.key] for node in self.tree.lineage(self.nodes[number])]

    def line(self, number: int, limit: int = LONGEST_VALUE, bounds: bool = False) -> str:
        node = self.nodes[number]
        text = describe(node, limit) + "".join(f" ({one_line(n)})" for n in missing_parts(node))
        if bounds and (box := node.bounds):
            text += f" bounds=[{box.x},{box.y},{box.right},{box.bottom}]"
        return f"{text} #{node.id}" if f"#{node.id}" in self._mentioned else text

    def text(self, numbers: Iterable[int], limit: int = LONGEST_VALUE, bounds: bool = False) -> str:
        return "\n".join(
            f"{n}: {'  ' * self._depths[n]}{self.line(n, limit, bounds)}" for n in numbers
        )

    def around(self, numbers: Iterable[int], reach: int) -> list[int]:
        """The lines, their ancestors, and `reach` lines to each side, where labels tend to be."""
        shown: set[int] = set()
        for n in numbers:
            shown.update(self.lineage(n))
            shown.update(range(max(n - reach, 0), min(n + reach + 1, len(self.nodes))))
        return sorted(shown)

    def named_in(self, words: str) -> list[int]:
        """The lines whose name or id is in the words."""
        words = words.casefold()
        return [
            number
            for number, node in enumerate(self.nodes)
            if f"#{node.id}" in self._mentioned
            or (len(node.name) > 1 and node.name.casefold() in words)
        ]

    def is_whole(self, lines: int) -> bool:
        """Whether the first `lines` lines show all there is."""
        return lines == len(self.nodes) and not any(
            node.is_partial
            or node.is_unread
            or State.MAY_SCROLL in node.states
            or max(len(node.name), len(node.value or "")) > LONGEST_VALUE
            for node in self.nodes
        )

    def _masked(self, node: Node) -> Node:
        return node._replace(
            name=self.mask(node.name),
            value=self.mask(node.value) if node.value else node.value,
            description=self.mask(node.description),
            placeholder=self.mask(node.placeholder),
        )
