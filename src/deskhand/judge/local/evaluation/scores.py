"""Every score of the local judge. A match's score is a product of these, from 0 to 1."""

from enum import Enum, auto


class Source(Enum):
    """Where one of an element's labels comes from."""

    NAME = auto()
    PLACEHOLDER = auto()
    TOOLTIP = auto()
    CAPTION = auto()  # what a person would take for its name
    CELL = auto()  # on a row, the text of one of its cells
    NAME_PART = auto()  # its name without a remark in brackets, or one part of a title
    PICTURE = auto()
    CHOICE = auto()  # what a drop-down shows
    COLUMN = auto()  # on a cell, its column's title
    TONE = auto()  # on a dialog, "error" or "warning"
    HINT = auto()  # what its text or its neighbours suggest
    VALUE = auto()


LABEL = {
    Source.NAME: 1.0,
    Source.PLACEHOLDER: 0.97,
    Source.TOOLTIP: 0.95,
    Source.CAPTION: 0.93,
    Source.CELL: 0.9,
    Source.NAME_PART: 0.9,
    Source.PICTURE: 0.9,
    Source.CHOICE: 0.9,
    Source.COLUMN: 0.85,
    Source.TONE: 0.85,
    Source.HINT: 0.8,
    Source.VALUE: 0.7,
}

# How a word is met.
BY_STEM = 1.0
BY_SYNONYM = 0.89
BY_TYPO = 0.88
BY_ALLUSION = 0.8

# How a name is met.
WHOLE_NAME = 0.91  # all of its words and no others, in any form or order
NAME_AND_PLACE = 0.78  # all of its words, and the others are in its surroundings
NAME_AND_SPARE_WORDS = 0.7
TITLE_OF_NAME = 0.76  # "the Rectangle tool", for "Rectangle Tool Create rectangles and squares"
PART_OF_NAME = 0.68
PART_BONUS = 0.04  # times the share of the name that was given
PART_OF_TOOLTIP = 0.9  # a tooltip mentions many things that its control is not
PART_AND_PLACE = 0.64
NAME_IN_PURPOSE = 0.62
PART_AND_SPARE_WORDS = 0.62
NAME_AND_DETAIL = 0.6  # "the next page button" is Next
BY_SURROUNDINGS = 0.58
LIKENESS = 0.4  # it is never picked, and may be offered as a guess
SMALL_SHARE = 0.3  # one word that is less than this of a text does not name it

# How a noun is met.
BARE_NOUN = 0.93
BARE_NOUN_AT_THE_SIDE = 0.83  # "the list" is not the sidebar's
LOOKALIKE_ROLE = 0.88
WRONG_ROLE = 0.3
NOUN_AS_NAME = 0.75  # "the document" is the text, even where there is a Document menu
NOUN_AS_NAME_OF_LOOKALIKE = 0.95
CAPITAL_NOUN = 0.9
CAPITAL_VAGUE_NOUN = 0.5
CAPTION_BY_NAME = 0.9  # with no noun, a name means the control rather than a caption
WINDOW_BY_NAME = 0.8
ONLY_ONE_OF_ITS_KIND = 0.58  # "the history list" is the only list, which has no name
NO_VALUE_OF_ITS_OWN = 0.88  # a value is first of all a field's or a cell's

# How the rest of a target is met.
WITH_STATE = 0.98
JOINED = 0.98  # times the mean of 1 and the anchor's score
COUNTED = 0.95
UNLIKELY_TARGET = 0.92
AT_EDGE = 0.9
IN_ZONE = 0.75
IN_UNKNOWN_PART = 0.62

# Which matches count.
WEAK = 0.52  # a best match below this is an abstention
MARGIN = 0.06  # scores that are closer than this are equally good
INNER_MARGIN = 0.02  # an element within another wins unless it is worse by this
ANCHOR_MARGIN = 0.12
SCOPE_MARGIN = 0.22
SUBJECT_MARGIN = 0.25  # a subject of a fitting kind loses to one that is named better by this

# How well a reading of a claim fits: its subject's score, times one of these.
FOUND = 1.0  # the screen accounts for all of its words
DIFFERS = 0.9
DOUBTED = 0.8
INFERRED = 0.78  # a setting or a message answers for the thing itself
ONLY_A_CONTROL = 0.7  # the words are a control's label, which does not show what it leads to
ABSENT = 0.7
UNLIKELY_CLAIM = 0.7
NOT_UNDERSTOOD = 0.3
