"""Finds the elements that a name and a noun, or a selector, mean."""

import re
from collections.abc import Iterator

from deskhand.judge.local import patterns
from deskhand.judge.local.evaluation import scores
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.matches import Lenience, Match
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.lexicon import OBJECTS
from deskhand.judge.local.nouns import NOUNS, Noun, Sort, noun_of
from deskhand.judge.local.words import words_of
from deskhand.judge.queries import Attribute, Form, Named, Selector
from deskhand.tree.addresses import parse_address
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CONTROLS, FIELDS, ROWS, Role

_FOLDERS = {"folder", "directory"}
_INEXACT = Lenience.PART | Lenience.INDIRECT
_TITLED = FIELDS | {Sort.HEADER, Role.STATIC_TEXT, Role.PROGRESS_BAR}
_MOST_MEANINGS = 3


def fit(entry: Entry, noun: Noun) -> float:
    """How well an element suits a noun. 0 if it is another kind of thing."""
    if not noun.means.isdisjoint(entry.sorts):
        return 0 if noun.word in _FOLDERS and _is_a_file(entry) else 1
    return 0 if noun.tolerates.isdisjoint(entry.sorts) else scores.LOOKALIKE_ROLE


def by_name(screen: Screen, named: Named, *, strict: bool) -> Iterator[Match]:
    noun = NOUNS.get(named.noun)
    if not named.name:
        yield from _of_the_kind(screen, noun, named.form) if noun else ()
        return
    name, best = Name(named, screen, strict=strict), 0.0
    for entry in name.candidates() if name.words else ():
        match = name.match(entry)
        match = _with_noun(match, name) if name.noun else _without_noun(screen, match, name, noun)
        if _suits_form(match, named.form) and not _is_a_category(match, named, strict=strict):
            best = max(best, match.score)
            yield _doubting_a_capital(match) if named.form is Form.CAPITAL_NOUN else match
    if best < scores.WEAK and name.noun and named.form in {Form.PLAIN, Form.PURPOSE}:
        for entry in screen.having(name.noun.means):
            yield name.match_by_surroundings(entry)._replace(noun=noun)
    if strict and best < 1 and (not noun or Role.TABLE_CELL in noun.means):
        yield from _empty_cells(screen, named.name)


def by_selector(screen: Screen, selector: Selector) -> list[Entry]:
    """The elements that a selector matches, in reading order."""
    found = [
        entry
        for entry in screen.entries
        if selector.role in {"", entry.node.role}
        if all(_has(entry.node, attribute) for attribute in selector.attributes)
        if not any(State.UNDRAWN in holder.node.states for holder in entry.lineage())
    ]
    if not selector.inside:
        return found
    holders = set(by_selector(screen, selector.inside))
    return [e for e in found if e.parent and not holders.isdisjoint(e.parent.lineage())]


def _has(node: Node, attribute: Attribute) -> bool:
    text = node.toolkit_id if attribute.name == "id" else getattr(node, attribute.name, None)
    if not isinstance(text, str):
        return False
    return patterns.is_in(text, attribute.text) if attribute.is_pattern else text == attribute.text


def _of_the_kind(screen: Screen, noun: Noun, form: Form) -> Iterator[Match]:
    factor = scores.CAPITAL_NOUN if form is Form.CAPITAL_NOUN else 1
    # In an editor, "the text" is what is being edited.
    if noun.word == "text" and screen.having(NOUNS["document"].means):
        noun = NOUNS["document"]
    for entry in screen.having(noun.means):
        is_aside = Sort.SIDEBAR in entry.sorts and Sort.SIDEBAR not in noun.means
        score = scores.BARE_NOUN_AT_THE_SIDE if is_aside else scores.BARE_NOUN
        # "File" is a name, and "Toolbar" may be a noun.
        if fit(entry, noun) and (factor == 1 or not entry.is_data):
            yield Match(entry, score * factor, noun=noun)


def _with_noun(match: Match, name: Name) -> Match:
    noun = name.noun
    assert noun
    suits = fit(match.entry, noun)
    # "New folder" is not a folder called New, nor the button New.
    is_verb_and_object = noun.word in OBJECTS - {"tab"} and not name.is_literal
    is_verb_and_object |= noun.word == "link" and name.opens
    if suits == 1:
        return match._replace(noun=noun)
    is_far = Lenience.INDIRECT in match.lenience and (name.is_purpose or name.is_literal)
    # Another kind of thing, which also goes by another name, is too much to forgive.
    is_far |= bool(match.lenience & (Lenience.PART | Lenience.OTHER_WORDS)) and (
        Role.BUTTON in noun.means and match.entry.node.role in {Role.COMBO_BOX, Role.LINK}
    )
    if not suits or is_verb_and_object or is_far:
        return match.times(scores.WRONG_ROLE, Lenience.OTHER_ROLE)
    return match.times(suits, Lenience.OTHER_ROLE)._replace(noun=noun)


def _without_noun(screen: Screen, match: Match, name: Name, ending: Noun | None) -> Match:
    """The match of words that are all a name, though the last of them may be a noun."""
    entry = match.entry
    match = match.times(_prominence(entry))
    if not ending:
        return match
    suits = fit(entry, ending)
    # "Hide search box" is no search box, nor the tab Window "the Preferences window".
    is_opening = match.label and match.label.text.words[: len(name.words)] == name.words
    if match.lenience & _INEXACT and suits < 1 and not (is_opening and len(name.words) > 3):
        return match.times(suits or scores.WRONG_ROLE, Lenience.OTHER_ROLE)
    if suits < 1 and noun_of(name.words) and screen.having(ending.means):
        is_so_named = not match.lenience and entry.sorts & CONTROLS
        # "Table" is the tab of that name, and "the table" is not.
        if is_so_named and name.is_capital_target:
            return match
        is_lookalike = suits and is_so_named
        return match.times(
            scores.NOUN_AS_NAME_OF_LOOKALIKE if is_lookalike else scores.NOUN_AS_NAME
        )
    return match


def _suits_form(match: Match, form: Form) -> bool:
    if form is Form.COLUMN:
        entry, label = match.entry, match.label
        is_cell = label and (label.source is Source.COLUMN or label.value is not None)
        return bool(is_cell or entry.sorts & _TITLED) and Lenience.TYPO not in match.lenience
    if form is Form.EXACT_NAME:
        return not match.lenience
    return form is not Form.WHOLE_NAME or not match.lenience & _INEXACT


def _is_a_category(match: Match, named: Named, *, strict: bool) -> bool:
    """Whether a row that reads only "Scheduled" stands for the scheduled ones, and is not one."""
    if named.form is not Form.WHOLE_NAME or not (match.entry.is_data and match.label):
        return False
    parts = list(match.entry.node.walk())
    is_alone = all(part.name in {"", match.label.raw} for part in parts)
    return is_alone and (strict or any(State.EXPANDED in part.states for part in parts))


def _doubting_a_capital(match: Match) -> Match:
    """In "New Folder" or "Close Tab" the last word is more likely a name than a noun."""
    noun = match.noun
    is_telling = noun and fit(match.entry, noun) == 1 and len(noun.means) <= _MOST_MEANINGS
    is_telling = is_telling and not match.entry.row
    return match.times(scores.CAPITAL_NOUN if is_telling else scores.CAPITAL_VAGUE_NOUN)


def _empty_cells(screen: Screen, address: str) -> Iterator[Match]:
    """A spreadsheet's cell that is in view and not in the tree, which lacks only empty ones."""
    place, name = parse_address(address), address.upper()
    for sheet in screen.having(frozenset({Sort.SHEET})) if place else ():
        is_in_view = place and sheet.node.cells and sheet.node.cells.holds(*place)
        if is_in_view and all(cell.name != name for cell in sheet.node.walk()):
            node = Node("", Role.TABLE_CELL, name, "", states=frozenset({State.SHEET}))
            yield Match(Entry(node, sheet, sheet.index, sheet.index, sheet.layer), 1)


def _is_a_file(row: Entry) -> bool:
    """Whether the row has a type that is not a folder's, or else a name with an extension."""
    types = [
        cell.node.text
        for cell in row.children
        if cell.header and cell.header.node.name.lower() in {"type", "kind"} and cell.node.text
    ]
    if types:
        return all(_FOLDERS.isdisjoint(words_of(text)) for text in types)
    return bool(re.fullmatch(r"\w.*\.[a-z]\w{1,3}", row.node.text))


def _prominence(entry: Entry) -> float:
    role = entry.node.role
    if role in CONTROLS or role in ROWS or role is Role.TABLE_CELL:
        return 1
    is_window = role in {Role.APPLICATION, Role.WINDOW, Role.WEB_AREA}
    return scores.WINDOW_BY_NAME if is_window else scores.CAPTION_BY_NAME
