"""The wording that every rendering of a node shares."""

import re
from collections.abc import Sequence

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

# Control characters, line and paragraph separators and direction overrides could forge or hide a
# line of a result, or drive a terminal.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_PART = 200
OPAQUE = "the app does not tell what it shows here; switch to a list view, or take a screenshot"
_UNREAD = "something is drawn here that only a screenshot shows"
_ROLE_WORDS = {
    Role.GROUP: "container",
    Role.UNKNOWN: "element",
    Role.STATIC_TEXT: "text",
    Role.TABLE_ROW: "row",
    Role.TABLE_CELL: "cell",
    Role.WEB_AREA: "document",
}


def one_line(text: str) -> str:
    """The text with whatever could break out of a line written as a backslash escape."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def safe_lines(text: str) -> str:
    """As `one_line`, but tabs and line breaks stay."""
    return "".join(
        part if part in "\t\n" else one_line(part)
        for part in re.split("(\t|\n)", text.replace("\r\n", "\n"))
    )


def quoted(text: str, limit: int = 80) -> str:
    """The text in quotes, on one line, and cut at the limit."""
    return f'"{one_line(text[:limit])}{"…" if len(text) > limit else ""}"'


def role_words(role: Role) -> str:
    """A role as messages name it."""
    return _ROLE_WORDS.get(role) or role.replace("_", " ")


def mention(node: Node) -> str:
    """A node as messages name it: `button "Save" #41`."""
    name = f" {quoted(node.name)}" if node.name else ""
    return f"{role_words(node.role)}{name}" + (f" #{node.id}" if node.id >= 0 else "")


def checked_word(node: Node) -> str | None:
    """ "on", "off" or "mixed", or None for a node that cannot be checked."""
    if State.CHECKABLE not in node.states:
        return None
    if State.MIXED in node.states:
        return "mixed"
    return "on" if State.CHECKED in node.states else "off"


def sighting(node: Node) -> list[str]:
    """The words that say that a node's text was read from pixels, and may be misread."""
    if not node.states & {State.SEEN, State.NAME_SEEN} or State.OPAQUE in node.states:
        return []
    return ["seen", "doubtful"] if node.doubts and State.SECRET not in node.states else ["seen"]


def missing_parts(node: Node) -> list[str]:
    """What of this node is not in the tree, each with the way to see it."""
    notes = []
    if State.SHEET in node.states and node.role is Role.TABLE:
        shown = f"showing {node.cells}; " if node.cells else ""
        notes.append(f"{shown}empty cells are left out, but any address is a target")
    elif rows := node.rows:
        notes.append(f"showing {rows.start + 1}-{rows.stop} of {rows.total} items; scroll for more")
    if node.outside and node.role is not Role.TABLE_ROW:
        notes.append(f"{node.outside} more out of view; scroll for them")
    if any(row.outside and row.role is Role.TABLE_ROW for row in node.children):
        notes.append("its rows go on out of view; scroll sideways for more")
    if State.CLIPPED in node.states:
        notes.append("what is out of view is left out; scroll for it")
    if State.OPAQUE in node.states:
        notes.append(_UNREAD if node.states & {State.SEEN, State.CANVAS} else OPAQUE)
    if State.BLOCKED in node.states:
        notes.append("behind a modal dialog")
    if State.MINIMIZED in node.states:
        notes.append("minimized")
    if State.SET_ASIDE in node.states:
        notes.append("another window has been chosen")
    if State.CANVAS in node.states and not (
        node.name or node.children or State.OPAQUE in node.states
    ):
        notes.append("a canvas, which only a screenshot shows")
    if State.LOADING in node.states:
        notes.append("still loading")
    if State.TRUNCATED in node.states:
        notes.append("too large or too deep to read further")
    return notes


def occurrences(wanted: str, texts: Sequence[str]) -> list[tuple[int, int]]:
    """In which of some texts a part is, and at what offset: as whole words, or else at all."""
    literal = re.escape(wanted)
    for pattern in (rf"(?<!\w)(?={literal}(?!\w))", f"(?={literal})"):
        hits = ((n, hit) for n, text in enumerate(texts) for hit in re.finditer(pattern, text))
        if found := [(number, hit.start()) for number, hit in hits]:
            return found
    return []


def telling_part(text: str, wanted: str) -> str:
    """A text in quotes. Of a long one, the part that shows how it differs from `wanted`."""
    if len(text) <= _LONGEST_PART:
        return quoted(text, _LONGEST_PART)
    from rapidfuzz import fuzz
    from rapidfuzz.distance import Prefix

    nearest = fuzz.partial_ratio_alignment(wanted[:_LONGEST_PART], text)
    at = nearest.dest_start if nearest else 0
    at += Prefix.similarity(wanted, text[at:])
    start = min(max(at - _LONGEST_PART // 2, 0), len(text) - _LONGEST_PART)
    part = ("…" if start else "") + text[start:]
    return f"{quoted(part, _LONGEST_PART + bool(start))} (of {len(text):,} characters)"
