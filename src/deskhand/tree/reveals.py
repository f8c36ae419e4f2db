"""Notices the secrets that an app shows as plain text: by their form, or where it had dots."""

import os
import re
import time
from collections.abc import Iterator

from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK, Secrets

_DOTS = re.compile(r"[•●]{3}|\*{4}")
_KEY = re.compile(
    r"\b(?:[sr]k[_-](?:live|test|ant|proj)[_-]|gh[pousr]_|github_pat_|glpat-|xox[abps]-|whsec_|npm_"
    r"|pypi-|hf_|AIza|AKIA|eyJ[\w-]{8,}\.)[\w.-]{11,}\w",
    re.ASCII,
)
_AMOUNT = re.compile(r"[-+]?[$€£¥]? ?\d[\d ,.']*[.,]\d\d ?[$€£¥]?|[$€£¥] ?[\d,]+")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}[.!]?")
_SHORTEST = 3
# If more has gone, the app has moved on to something else.
_MOST_GONE = 4
_LOADING_SECONDS = 10


class Reveals:
    """The places in which one app has lately hidden a secret."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._texts: dict[str, tuple[str, str]] = {}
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
        were_hidden, self._hidden = self._hidden, {n.key: n for n in nodes if _hides_a_secret(n)}
        left = [(node, at) for node, at in self._left if now - at < _LOADING_SECONDS]
        left += [(node, now) for key, node in were_hidden.items() if key not in self._hidden]
        self._left = []
        for old, at in left if len(before.keys() - self._texts.keys()) <= _MOST_GONE else ():
            found = [text for node in changed for text in _in_place_of(old, node)]
            self._left += [] if found else [(old, at)]
            for text in (text for text in found if not _AMOUNT.fullmatch(text)):
                # "Updated" may be no secret, and is masked only where it is a whole text.
                self._secrets.add(text, only_alone=bool(_PLAIN_WORDS.fullmatch(text)))


def _hides_a_secret(node: Node) -> bool:
    if State.SECRET in node.states:
        return bool(node.value)
    return not node.children and bool(_DOTS.search(node.value or node.name))


def _in_place_of(old: Node, new: Node) -> Iterator[str]:
    """What a node shows where another had a secret hidden, without the label that both have."""
    box, place = new.bounds, old.bounds
    is_there = box and place and (place.holds(box.centre) or box.holds(place.centre))
    if new.children or _hides_a_secret(new) or not (is_there or new.key == old.key):
        return
    was = old.name + " " if old.value == MASK else old.value or old.name
    text = new.name if new.value is None else new.value
    label = re.sub(r"\S*$", "", os.path.commonprefix([was, text + " "]))  # noqa: RUF071
    text = text[len(label) :].strip()
    if sum(map(str.isalnum, text)) >= _SHORTEST and not text.endswith(("…", "...")):
        yield text
