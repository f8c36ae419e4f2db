"""Parses claims about what the app is doing, which the screen answers under other words."""

import re
from collections.abc import Iterator

from deskhand.judge.local.lexicon import PADDING, SHOWING, is_negative
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    before,
    is_all,
    splits,
    spoken,
    without,
)
from deskhand.judge.local.parsing.readings import negated
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.local.words import GLUE, listed
from deskhand.judge.queries import Claim, Possible, Reported, SettingOn, Target

_PERSON = "(?:the )?(?:user|person|you|i|we|one)"
_CAN = "(?:can|cannot|ca|is (?:not )?able to)(?: not)?"
_AUXILIARIES = listed("was were been has have had could can did is successfully")
_DENIALS = listed("not no never cannot unable failed")
_MOST_SETTING_WORDS = 12


def idioms(tokens: Tokens) -> Iterator[Claim]:
    if any(not token.word for token in tokens):
        return
    yield from _possible(tokens)
    yield from _setting(tokens)
    if re.search(r" (?:was|were|been|could not|failed) ", spoken(tokens)):
        yield from reported(tokens, None)


def reported(tokens: Tokens, scope: Target | None) -> Iterator[Claim]:
    """The reading of "the coupon was applied", for a message "Coupon SPRING10 applied"."""
    said = {token.word for token in tokens}
    skipped = GLUE | _AUXILIARIES | _DENIALS | {"about"}
    last = tokens[-1] if tokens[-1].word in {"in", "on"} else None
    words = " ".join(t.text for t in tokens if t.word not in skipped or t.word == "to" or t is last)
    is_denied = sum(token.word in _DENIALS for token in tokens) % 2 == 1
    is_topic = said.isdisjoint(_AUXILIARIES | _DENIALS)
    if words and "" not in said and (not is_topic or tokens[0].word in {"about", "to"}):
        yield Reported(words, None if is_topic else is_denied, scope)


def _possible(tokens: Tokens) -> Iterator[Claim]:
    """The readings of "there is nothing to undo" and "the order cannot be placed"."""
    leads = f"there is (?:nothing|something) to|{_PERSON} {_CAN}|it is (?:not )?possible to"
    action = after(leads, tokens)
    if not action and re.search(f" {_CAN} be ", spoken(tokens)):
        subject, _, rest = splits(f"{_CAN} be", tokens)[0]
        action = (
            subject + rest if is_all("clicked|pressed", rest) else rest[:1] + subject + rest[1:]
        )
    if action := action or before("is (?:not )?possible", tokens):
        action = without(f"click|press|use|{ARTICLE}", before("clicked|pressed", action) or action)
        is_denied = bool({"nothing", "not", "cannot"} & {token.word for token in tokens})
        yield negated(Possible(" ".join(token.text for token in action)), is_denied)


def _setting(tokens: Tokens) -> Iterator[Claim]:
    """The reading of "line numbers are shown", for a check box "Show line numbers"."""
    words = [token.word for token in tokens if token.word not in PADDING]
    is_adjective = re.search(r"\bhidden \w+s ", spoken(tokens))
    core = [word for word in words if word not in SHOWING or (is_adjective and word == "hidden")]
    if core and len(core) < len(tokens) <= _MOST_SETTING_WORDS:
        yield negated(SettingOn(" ".join(core), core != words), is_negative(spoken(tokens)))
