"""Notices the secrets that an app shows as plain text: by their form, title or place."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence

from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK, Secrets
from deskhand.tree.roles import COLLECTIONS, FIELDS, Role

_DOTS = re.compile(r"[•●]{3}|\*{4}")
_KEY = re.compile(
    r"\b(?:[sr]k[_-](?:live|test|ant|proj)[_-]|gh[pousr]_|github_pat_|glpat-|xox[abps]-|whsec_|npm_"
    r"|pypi-|hf_|AIza|AKIA|eyJ[\w-]{8,}\.)(?=[\w.-]*?[A-Z\d])[\w.-]{11,}\w",
    re.ASCII,
)
_NAMES = r"pass(?:word|phrase|code)|(?:api|secret|access)[ _-]?(?:key|token)|client secret"
_TITLE = re.compile(rf"(?i)(?:{_NAMES}|secret|token|pin)s?")
_ANNOUNCED = re.compile(rf"(?i)\b(?:{_NAMES})(?: is:?|:)\s+[\"']?([^\s\"']*[^\s\"'.,;])")
# It has a digit, or a capital or a sign inside it. It is no date, nor such as "8-character".
_UNLIKE_A_WORD = re.compile(
    r"(?=.*(?:\d|[a-z][A-Z]|\w[#$%&*+=@^_]))(?!\d+[-/.]\d+[-/.]\d+$|\d+-[a-z]+$|.*[•●]{3}|.*\*{3})\S{6,}"
)
_MESSAGES = {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.HEADING}
_AMOUNT = re.compile(r"[-+]?[$€£¥]? ?\d[\d ,.']*[.,]\d\d ?[$€£¥]?|[$€£¥] ?[\d,]+")
# One run of characters, a number in groups, or a passphrase. A sentence is none of these.
_SECRET = re.compile(r"\S+|[\d -]+|[a-z]+(?: [a-z]+){2,}")
_WORD = re.compile(r"[A-Z][a-z]+[.!]?")
_LONGEST, _TALLEST = 200, 3
_SHORTEST = 3
# If more has gone, the app has moved on to something else.
_MOST_GONE = 4
_LOADING_SECONDS = 10


class Reveals:
    """The places in which one app has lately hidden a secret."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._texts: dict[str, tuple[str, str]] = {}
        self._pages: set[str] = set()
        self._hidden: dict[str, Node] = {}
        self._left: list[tuple[Node, float]] = []
        """Those that have just gone, and when. What they hid may take a moment to arrive."""

    def note(self, root: Node) -> None:
        """Learn the secrets that the app's next tree shows."""
        nodes, now = list(root.walk()), time.monotonic()
        before, self._texts = self._texts, {n.key: (n.name, n.value or "") for n in nodes}
        changed = [node for node in nodes if before.get(node.key) != self._texts[node.key]]
        for key in _KEY.findall("\n".join(text for n in changed for text in self._texts[n.key])):
            self._secrets.add(key)
        for text in (*_announced(changed), *_under_secret_titles(nodes if changed else ())):
            if _UNLIKE_A_WORD.fullmatch(text):
                self._secrets.add(text)
        pages, self._pages = self._pages, {n.key for n in nodes if n.role is Role.WEB_AREA}
        gone = before.keys() - self._texts.keys()
        has_moved_on = pages - self._pages or len(gone) > _MOST_GONE
        were_hidden, self._hidden = self._hidden, {n.key: n for n in nodes if _hides_a_secret(n)}
        left = [(node, at) for node, at in self._left if now - at < _LOADING_SECONDS]
        left += [(node, now) for key, node in were_hidden.items() if key not in self._hidden]
        self._left = []
        for old, at in () if has_moved_on else left:
            found = [text for node in changed for text in _in_place_of(old, node)]
            self._left += [] if found else [(old, at)]
            for text in (text for text in found if not _AMOUNT.fullmatch(text)):
                # "Updated" may be no secret, and "Dashboard" after a whole form has gone is none.
                if not (is_word := bool(_WORD.fullmatch(text))) or gone <= {old.key}:
                    self._secrets.add(text, only_alone=is_word)


def _announced(nodes: Iterable[Node]) -> list[str]:
    """What follows such words as "Your new password is", on that line or the next."""
    return _ANNOUNCED.findall("\n".join(n.name if n.role in _MESSAGES else "-" for n in nodes))


def _under_secret_titles(nodes: Sequence[Node]) -> Iterator[str]:
    """The texts in each column that has such a title as Password."""
    titles = [n.bounds for n in nodes if State.HEADER in n.states and _TITLE.fullmatch(n.name)]
    for table in (n for n in nodes if n.role in COLLECTIONS) if titles else ():
        over = [title for title in titles if title and table.bounds and table.bounds.overlap(title)]
        for cell in (n for n in table.walk() if n.role is Role.TABLE_CELL) if over else ():
            middle = cell.bounds and cell.bounds.centre
            if middle and any(t.x <= middle.x < t.right and middle.y >= t.bottom for t in over):
                yield cell.text


def _hides_a_secret(node: Node) -> bool:
    if State.SECRET in node.states:
        return bool(node.value)
    text = node.value or node.name
    is_content = node.children or node.role in FIELDS or len(text) > _LONGEST
    return not is_content and bool(_DOTS.search(text))


def _in_place_of(old: Node, new: Node) -> Iterator[str]:
    """What a node shows where another had a secret hidden, without the label that both have."""
    box, place = new.bounds, old.bounds
    is_there = box and place and (place.holds(box.centre) or box.holds(place.centre))
    # A sheet or a button that comes up over it is something else.
    is_there = is_there and box and place and box.height <= place.height * _TALLEST
    is_there = is_there and new.role in {old.role, Role.STATIC_TEXT, Role.TEXT_FIELD}
    if new.children or _hides_a_secret(new) or not (is_there or new.key == old.key):
        return
    was = old.name + " " if old.value == MASK else old.value or old.name
    text = new.name if new.value is None else new.value
    label = re.sub(r"\S*$", "", os.path.commonprefix([was, text + " "]))  # noqa: RUF071
    text = text[len(label) :].strip()
    # Three dots are also a menu's button, or the sign that someone is typing.
    if was == "•••" and not text.isdecimal():
        return
    is_ready = sum(map(str.isalnum, text)) >= _SHORTEST and not text.endswith(("…", "..."))
    if is_ready and _SECRET.fullmatch(text):
        yield text
