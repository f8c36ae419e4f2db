"""Finds the lines of a tree that answer a question."""

from deskhand.judge.base import ACCEPTED, Guess, Passage
from deskhand.judge.local.finding import Finder, in_front, leaders, of_the_main_list
from deskhand.judge.local.matching import Query
from deskhand.judge.local.picking import LONGEST_TARGET
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.states import STATE
from deskhand.judge.local.values import captioned_value, has_value
from deskhand.judge.local.words import GLUE, Tokens, before, splits, tokenise, without
from deskhand.tree.roles import WINDOWS, Role

_OPENING = (
    "what|which|who|where|when|how (?:many|much)|'s|is|are|was|does|do|did|there|tell me|show me"
    "|read|get|list(?= the | all )|all"
    "|(?:the )?(?:current )?(?:value|text|contents?|state) (?:of|in)"
    "|(?:written|shown|displayed|listed) (?:in|on)|in|on"
)
_CLOSING = (
    "(?:currently )?(?:says?|shows?|contains?|reads?|displays?|holds?|have|has|set to|there)"
    "|(?:is|are) (?:there|shown|listed|open|available|displayed|visible)"
)
_TITLE = "(?:the )?(?:(?:window|dialog)(?: 's)? title|title(?: of the (?:window|dialog))?)"
_MOST_LINES = 200


def read(finder: Finder, question: str) -> Passage:
    tokens = without(_OPENING, tokenise(question[:LONGEST_TARGET].rstrip("?. ")))
    tokens = before(_CLOSING, tokens) or tokens
    if before(_TITLE, tokens) == () and not finder.one(tokens, has_value):
        windows = [e.node for e in finder.screen.entries[:2] if e.node.role in WINDOWS]
        if windows:
            return Passage(windows[0], windows[0], 0.9, (Guess(windows[0], 0.9),))
    for topic in _topics(tokens):
        matches = finder.find(topic)
        valued = leaders(finder.find(topic, has_value))
        is_value = valued and valued[0].score > matches[0].score - 0.2
        best = [
            match
            for match in in_front(valued if is_value else leaders(matches))
            if not match.barred
        ]
        best = of_the_main_list(best)
        if best and (span := _span(finder, [match.entry for match in best])):
            confidence = round(best[0].score, 3)
            guesses = tuple(Guess(match.entry.node, confidence) for match in best[:3])
            return Passage(span[0].node, span[1].node, confidence, guesses)
    return _by_shared_words(finder, tokens)


def _topics(tokens: Tokens) -> list[Tokens]:
    """Rewords "tab is selected" as "selected tab", and "seats does Ada" as "seats of Ada"."""
    topics = [tokens]
    for things, _, rest in splits("is|are|does|do", tokens)[:1]:
        if things and before(STATE, rest) == ():
            topics.insert(0, rest + things)
        elif things and rest:
            link = tokens[len(things)]._replace(word="of")
            topics += [(*things, link, *without("there|listed|shown|in|on", rest)), rest]
    return [*topics, *filter(None, [before(STATE, tokens)])]


def _span(finder: Finder, entries: list[Entry]) -> tuple[Entry, Entry] | None:
    screen = finder.screen
    first, last = entries[0], screen.entries[entries[-1].stop - 1]
    if len(entries) > 1:
        holders = {(entry.row or entry).parent for entry in entries}
        return (
            (first, last) if len(holders) == 1 and last.index - first.index < _MOST_LINES else None
        )
    if first.node.role is Role.TABLE_CELL and first.row and first.row.children[:1] == [first]:
        return first.row, screen.entries[first.row.stop - 1]
    if first.node.role is Role.STATIC_TEXT and first.node.name.endswith(":"):
        if (found := captioned_value(first, screen, first.node.name)) and found[
            0
        ] is not first.node:
            return first, screen.entries[first.stop]
    return first, last


def _by_shared_words(finder: Finder, tokens: Tokens) -> Passage:
    words = tuple(token for token in tokens[:32] if token.word not in GLUE)
    query = Query(words, finder.screen)
    shares = [
        (query.share_in(label.text for label in entry.labels), entry)
        for entry in query.candidates()
        if not entry.children
    ]
    shares.sort(key=lambda pair: (-pair[0], pair[1].index))
    is_clear = bool(shares) and shares[0][0] > 0.6 and all(s < shares[0][0] for s, _ in shares[1:])
    most = 0.8 if is_clear else ACCEPTED - 0.05
    guesses = tuple(Guess(entry.node, round(share * most, 3)) for share, entry in shares[:3])
    answer = guesses[0].node if guesses and guesses[0].p >= ACCEPTED else None
    return Passage(answer, answer, guesses[0].p if guesses else 0, guesses)
