"""Matches a statement with a message that says the same in another order, or the opposite."""

import re

from deskhand.judge.local.matching import Query
from deskhand.judge.local.screen import Entry, TreeIndex
from deskhand.judge.local.states import Conclusion, named
from deskhand.judge.local.texts import text_of
from deskhand.judge.local.words import GLUE, Tokens, listed, spoken
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_MESSAGES = {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.HEADING}
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|cannot|unable|fail(?:ed|s|ure)?)\b|n['’]t\b")
# A question, a condition or work in progress does not say that something has happened.
_OPEN_ENDED = re.compile(
    r"(?i)[?…]|\.\.\.|\b(?:if|will|would|may|might|please|must|when)\b|^\w+ing\b"
)
_PADDING = GLUE | listed(
    "was were been has have had could can did not no never cannot unable failed successfully about"
)


def reported(entries: list[Entry], tokens: Tokens, screen: TreeIndex) -> Conclusion | None:
    """ "The coupon was applied", beside "Coupon SPRING10 applied"."""
    words = tuple(token for token in tokens if token.word not in _PADDING)
    if not words or any(token.is_quoted for token in words):
        return None
    query = Query(words, screen)
    saying = [
        entry.node
        for entry in entries
        if entry.node.role in _MESSAGES and not _OPEN_ENDED.search(entry.node.name)
        if query.share_in([text_of(entry.node.name)]) == 1
    ]
    is_topic = not any(token.word in _PADDING - GLUE or token.word == "is" for token in tokens)
    denials = {bool(_DENIAL.search(node.name)) for node in saying}
    if len(denials) != 1:
        return None
    truth = is_topic or denials == {bool(_DENIAL.search(spoken(tokens)))}
    return Conclusion(truth, f"it says {mention(saying[-1])}", (named(saying[-1]),))
