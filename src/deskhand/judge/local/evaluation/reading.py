"""Finds the lines of a tree that answer a question."""

from deskhand.judge.base import ACCEPTED, Guess, Passage
from deskhand.judge.local.evaluation import scores
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.matches import Match, in_front, leaders, of_the_main_list
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.values import shown_by
from deskhand.judge.queries import Named, Question
from deskhand.tree.roles import PRESSABLE, WINDOWS, Role

_MOST_LINES = 200
_MOST_GUESSES = 3


def read(finder: Finder, question: Question) -> Passage:
    screen = finder.screen
    for topic in question.topics:
        matches = [match for match in finder.find(topic) if not match.is_barred]
        valued = leaders([m for m in matches if m.label and shown_by(screen, m)])
        is_value = valued and valued[0].score > matches[0].score - scores.SCOPE_MARGIN
        if question.asks_for_title and not is_value:
            break
        best = of_the_main_list(in_front(valued if is_value else leaders(matches)))
        # A button that is named after the topic is no answer.
        best = [match for match in best if not _only_repeats(match)]
        if best and (span := _span(screen, best)):
            confidence = round(best[0].score, 3)
            guesses = tuple(Guess(m.entry.node, confidence) for m in best[:_MOST_GUESSES])
            return Passage(span[0].node, span[1].node, confidence, guesses)
    window = next((e.node for e in screen.entries[:2] if e.node.role in WINDOWS), None)
    if question.asks_for_title and window:
        return Passage(window, window, scores.BARE_NOUN, (Guess(window, scores.BARE_NOUN),))
    return _by_shared_words(screen, question.words)


def _only_repeats(match: Match) -> bool:
    node = match.entry.node
    is_plain = node.role in {Role.BUTTON, Role.LINK, Role.MENU_ITEM} and not node.children
    return is_plain and bool(match.label) and not (match.noun or match.lenience or match.is_placed)


def _span(screen: Screen, matches: list[Match]) -> tuple[Entry, Entry] | None:
    entries = [match.entry for match in matches]
    first, last = entries[0], screen.entries[entries[-1].stop - 1]
    if len(entries) > 1:
        holders = {(entry.row or entry).parent for entry in entries}
        is_one_run = len(holders) == 1 and last.index - first.index < _MOST_LINES
        return (first, last) if is_one_run else None
    shown = shown_by(screen, matches[0])
    if (
        first.node.role is Role.TABLE_CELL
        and first.row
        and not (shown and shown.node is first.node)
    ):
        return first.row, screen.entries[first.row.stop - 1]
    value = next((entry for entry in screen.entries if shown and entry.node is shown.node), last)
    ends = sorted((first, last, value), key=lambda entry: entry.index)
    return ends[0], ends[-1]


def _by_shared_words(screen: Screen, words: str) -> Passage:
    """The one line that has all the words, with those that have some as guesses."""
    name = Name(Named(words), screen)
    leaves = (entry for entry in name.candidates() if not entry.children)
    shares = [(name.share_in(label.text for label in entry.labels), entry) for entry in leaves]
    shares.sort(key=lambda pair: (-pair[0], pair[1].index))
    whole = [entry for share, entry in shares if share == 1]
    is_clear = len(whole) == 1 and whole[0].node.role not in PRESSABLE
    most = scores.NAME_AND_PLACE if is_clear else ACCEPTED - scores.MARGIN
    guesses = tuple(Guess(e.node, round(share * most, 3)) for share, e in shares[:_MOST_GUESSES])
    answer = whole[0].node if is_clear else None
    return Passage(answer, answer, guesses[0].p if guesses else 0, guesses)
