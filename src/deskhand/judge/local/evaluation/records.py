"""The text of a record is data: a near miss is another record, and never a typo."""

import re

from deskhand.judge.local.evaluation import columns, quantities
from deskhand.judge.local.evaluation.entries import Entry, Label
from deskhand.judge.local.evaluation.matches import Lenience, Match
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.lexicon import PEOPLE
from deskhand.judge.local.words import words_of
from deskhand.judge.queries import Form, Listing, Named
from deskhand.tree.roles import CONTROLS, ROWS, Role

_FILE_NAME = re.compile(r"(\S.*)\.([A-Za-z]\w{0,4})")
_BARE_NUMBER = re.compile(r"[-+]?[\d.,]+")
_COUNTED = re.compile(r".*[(\[]\d+[)\]]")


def is_record(entry: Entry, label: Label) -> bool:
    """Whether the label is the text of a row, a cell or an item."""
    is_text = entry.node.role not in CONTROLS or entry.node.role is Role.LINK
    is_data = label.source in {Source.NAME, Source.CELL, Source.NAME_PART, Source.VALUE}
    return is_data and is_text and entry.row is not None and entry.row.is_data


def may_be_any_figure(subject: Match, said: str) -> bool:
    """Whether a bare number is said of a word in a row, and need not be about any of its cells."""
    row, noun, label = subject.entry.row, subject.noun, subject.label
    if not (row and row.is_data and _BARE_NUMBER.fullmatch(said)):
        return False
    is_row = noun and noun.means & ROWS and not isinstance(subject.query, Listing)
    if is_row or subject.is_placed or subject.is_selector:
        return False
    texts = [text for cell in row.children if (text := columns.text_in(cell))]
    is_key = bool(label and texts and label.raw in texts[0])
    return not is_key or sum(map(quantities.is_a_figure, texts[1:])) > 1


def allows(match: Match, named: Named, words: tuple[str, ...], *, is_literal: bool) -> bool:
    """Whether words may stand for a record's text that they do not spell out whole."""
    label = match.label
    assert label
    if Lenience.TYPO in match.lenience:
        return False
    if label.source is Source.NAME_PART and not _COUNTED.fullmatch(match.entry.node.name):
        return False
    if not match.lenience & (Lenience.PART | Lenience.OTHER_WORDS):
        return True
    if words in _parts_of_file_name(label.raw):
        return bool(named.noun)
    if is_a_persons_name(label.raw) and words in (label.text.words[:1], label.text.words[-1:]):
        return named.form is Form.PERSON or _is_about_a_person(match.entry, label)
    # In lower case and with a noun, the words describe it: "the budget spreadsheet".
    return bool(named.noun) and not is_literal and Lenience.PART not in match.lenience


def is_a_persons_name(text: str) -> bool:
    """Whether the text is written as one is. So is the name of many a product."""
    parts = text.split()
    return 1 < len(parts) <= 4 and all(part[0].isupper() for part in (parts[0], parts[-1]))


def _parts_of_file_name(text: str) -> list[tuple[str, ...]]:
    found = _FILE_NAME.fullmatch(text)
    return [words_of(found[1]), words_of(found[2])] if found else []


def _is_about_a_person(entry: Entry, label: Label) -> bool:
    """Whether the text is in a column of people, or its row has a mail address."""
    cells = entry.row.children if entry.row else []
    titles = (
        cell.header.node.name for cell in cells if cell.header and cell.node.text == label.raw
    )
    is_titled = any(PEOPLE.intersection(words_of(title)) for title in titles)
    return is_titled or any("@" in cell.node.text for cell in cells)
