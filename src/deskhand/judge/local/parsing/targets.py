"""Parses a whole target, with its ordinals, positions and scopes.

A name may hold any word of the grammar ("Replace all in", "First name"), so every way to cut the
target is a reading.
"""

import functools
from collections.abc import Iterator

from deskhand.judge.local.nouns import REGIONS
from deskhand.judge.local.parsing import positions
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    before,
    halves,
    has_literal,
    is_all,
    splits,
    trailing_nouns,
    without,
)
from deskhand.judge.local.parsing.names import named, phrase
from deskhand.judge.local.parsing.readings import any_target
from deskhand.judge.local.parsing.selectors import check_syntax
from deskhand.judge.local.tokens import Tokens, tokenise
from deskhand.judge.queries import (
    AnyTarget,
    AtEdge,
    Between,
    Extreme,
    Form,
    InZone,
    Link,
    Named,
    Near,
    Nth,
    Target,
    UnlikelyTarget,
    Within,
)

LONGEST_TARGET = 1000
IN = r"in|inside(?: of)?|within|on|of|from|for|under|at"
HIGHEST = "highest|largest|biggest|greatest|maximum|most|latest|newest|most recent|longest"
LOWEST = "lowest|smallest|minimum|least|fewest|earliest|oldest|shortest"
_MOST_WORDS = 32
_COMMAND = "(?:click|press|tap|hit)(?: on)?(?= the )"
_OF_THE_WINDOW = " of the (?:window|screen|page|dialog|app)"
_LINKING = r"(?:(?:that|which) (?:is|'s|are) )?"
_LINKS = {
    rf"{_LINKING}(?:{IN}|belonging to|in the same row as|(?:whose|where(?: the)?) \w+ is)": Link.IN,
    "with|containing": Link.HOLDING,
    f"{_LINKING}(?:next to|beside)": Link.SAME_ROW,
}
_LISTS = (
    "the (?:current |search )?"
    "(?:history|folder|directory|archive|results|playlist|log|queue|inbox|cart|basket|library)"
)
_ZONES = {
    "top": "(?:header|title|top|tool|path|address|location) ?bar|header",
    "bottom": "(?:status|bottom) ?bar|footer",
    "side": "side ?(?:bar|pane|panel)|(?:left|right|navigation) (?:pane|panel|toolbar)",
}


def parse_target(text: str) -> Target:
    """The readings of a target. Raises `BadArgument` for a selector that is not well formed."""
    if len(text) > LONGEST_TARGET:
        return AnyTarget()
    tokens = tokenise(text.strip())
    check_syntax(tokens)
    return target(after(_COMMAND, tokens) or tokens)


@functools.lru_cache(maxsize=4096)
def target(tokens: Tokens) -> Target:
    readings = [phrase(tokens[: 4 * _MOST_WORDS])]
    if 1 < len(tokens) <= _MOST_WORDS:
        for rule in (_counted, _at_an_edge, _extreme, _scoped, _placed):
            readings += rule(tokens)
    return any_target(readings)


def container(tokens: Tokens) -> Target:
    """A target that holds things: "the folder" may be the list that shows it."""
    if is_all(_LISTS, tokens):
        return any_target([target(tokens), UnlikelyTarget(Named(noun="listing"))])
    if is_all("the page", tokens):
        return any_target([target(tokens), UnlikelyTarget(UnlikelyTarget(Named(noun="window")))])
    return target(tokens)


def _counted(tokens: Tokens) -> Iterator[Target]:
    if counted := positions.ordinal_of(tokens) or positions.numbered(tokens):
        index, rest = counted
        if backwards := before("from the (?:right|bottom|end)", rest):
            index, rest = -index - 1, backwards
        yield Nth(target(before("from the (?:left|top|start)", rest) or rest), index)
    elif rest := after(f"(?:the )?(?:{positions.UNCOUNTED})", tokens) or ():
        yield Nth(target(rest), None)


def _at_an_edge(tokens: Tokens) -> Iterator[Target]:
    tokens = without(ARTICLE, tokens)
    rest = None if tokens[0].is_literal else after(positions.EDGES, tokens)
    words = tokens[: -len(rest or ())]
    if not rest and (rest := before(f"{positions.AT_EDGE}(?:{_OF_THE_WINDOW})?", tokens)):
        words = tokens[len(rest) :]
    if rest and rest[0].word not in {"of", "arrow", "align", "margin"}:
        yield AtEdge(target(rest), positions.edges_in(words))


def _extreme(tokens: Tokens) -> Iterator[Target]:
    for pattern in (HIGHEST, LOWEST):
        if (column := after(f"the (?:{pattern})", tokens)) and not tokens[1].is_literal:
            yield Extreme(target(column), pattern == HIGHEST)


def _scoped(tokens: Tokens) -> Iterator[Target]:
    for pattern, link in _LINKS.items():
        for head, _, tail in halves(pattern, tokens):
            yield Within(phrase(head), container(tail), link)
            for one, _, other in halves("and", tail) if link is Link.HOLDING else ():
                yield Within(Within(phrase(head), target(one), link), target(other), link)
            if link is Link.IN and (zone := _zone_of(tail)) is not None:
                yield InZone(phrase(head), target(tail), zone)
    for owner, sign, owned in halves("'s|>", tokens):
        # In "Edit in Ada's row" the row is Ada's, and not that of "Edit in Ada".
        if sign == ">" or not splits(IN, owner):
            yield Within(phrase(owned), target(owner))
        if sign == "'s" and len(owner) == 1:
            yield Within(phrase(owned), named(owner, form=Form.PERSON))


def _placed(tokens: Tokens) -> Iterator[Target]:
    for side, pattern in positions.SIDES.items():
        for head, _, tail in halves(_LINKING + pattern, tokens):
            index, head = positions.ordinal_of(head) or (0, head)
            yield Near(phrase(head), side, target(tail), index)
    for head, _, ends in halves(_LINKING + positions.BETWEEN, tokens):
        for first, _, second in halves("and", ends):
            yield Between(phrase(head), target(first), target(second))


def _zone_of(tokens: Tokens) -> str | None:
    """Where a part of a window lies that may have no node. None if the words are no such part."""
    if has_literal(tokens) or len(tokens) > 4:
        return None
    if zone := next((z for z, words in _ZONES.items() if before(words, tokens) is not None), ""):
        return zone
    nouns = trailing_nouns(tokens)
    is_region = any(noun.means & REGIONS for _, noun in nouns) or tokens[-1].word == "keypad"
    is_named = any(n.word in {"form", "section", "group", "card"} and len(w) > 1 for w, n in nouns)
    return "" if is_region and not is_named else None
