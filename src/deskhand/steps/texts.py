"""Reads all the text of an app or of a part of it, and gives it out in pages."""

from typing import Any, NamedTuple

from deskhand.errors import BadArgument, UnknownElement
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import Timing
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.prose import main_parts, prose
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, missing_parts

PAGE_CHARACTERS = 20_000
_MOST_NOTES = 3


class WholeText(NamedTuple):
    within: str | None
    text: str
    gaps: tuple[str, ...]
    """What the app did not tell of."""

    def page(self, offset: int) -> dict[str, Any]:
        """The text from an offset, up to the end of a line where it can be."""
        if offset > (total := len(self.text)):
            raise BadArgument(f"offset {offset} is past the end: the text has {total} characters.")
        end = offset + PAGE_CHARACTERS
        if end < total:
            end = self.text.rfind("\n", offset + PAGE_CHARACTERS // 2, end) + 1 or end
        more = {"next": end} if end < total else {}
        note = {"note": f"Not read: {'; '.join(self.gaps)}."} if self.gaps else {}
        return {"text": self.text[offset:end], **more, "total": total, **note}


async def whole_text(resolver: Resolver, within: str | None) -> WholeText:
    parts = await whole_parts(resolver, within)
    gaps = [gap for part in parts for node in part.walk() for gap in gaps_in(node)]
    if any(State.SEEN in node.states for part in parts for node in part.walk()):
        gaps.append("any other page, or what is scrolled away, where the text is from pixels")
    return WholeText(within, prose(parts), tuple(dict.fromkeys(gaps))[:_MOST_NOTES])


async def whole_parts(resolver: Resolver, within: str | None) -> list[Node]:
    """The elements that some words mean, or else the main ones, with all that the app tells."""
    async for snapshot in resolver.changes(0):
        if not snapshot.tree.having(State.LOADING):
            break
    region = await resolver.region(within)
    with resolver.result.timing(Timing.CAPTURE):
        tree = await resolver.session.whole_tree(resolver.acting)
    if region and region.key not in tree.by_key:
        if region.id >= 0 or State.SHEET in region.states:
            raise UnknownElement(f"{mention(region)} has no text, or is no longer there.")
        # A container that is kept only for its id is in no other tree.
        inside = {node.key for node in region.walk()}
        return [n for n in tree.nodes if n.key in inside and _is_outermost(tree, n, inside)]
    return [tree.by_key[region.key]] if region else main_parts(tree.root)


def _is_outermost(tree: Tree, node: Node, keys: set[str]) -> bool:
    parent = tree.parent(node)
    return not parent or parent.key not in keys


def gaps_in(node: Node) -> list[str]:
    if node.is_unread:
        return [f"{mention(node)}, which has no tree"]
    if State.SHEET in node.states:
        return [f"any cells outside {node.cells}"] if node.role is Role.TABLE else []
    notes = missing_parts(node)
    notes += ["it goes on out of view"] if node.outside and not notes else []
    notes += ["it is too long"] if node.excerpt else []
    notes += ["its scrollback"] if State.TERMINAL in node.states else []
    return [f"a part of {mention(node)} ({note})" for note in notes]
