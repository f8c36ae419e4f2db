"""The words that choose an element by where it is. The judge, locks and the recorder share them.

Each pattern is a regular expression for lower-case words with single spaces between them.
"""

import re

SPELLED_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)
_NTH = rf"(?:{'|'.join(SPELLED_ORDINALS)}|\d{{1,6}}(?:st|nd|rd|th))"
ORDINAL = rf"(?:{_NTH}|next) (?:to |from )?(?:the )?last|penultimate|last|final|{_NTH}"
_EDGE = r"(?:far )?(?:top|bottom|upper|lower|left|right)(?: ?most| hand)?"
EDGES = f"{_EDGE}(?: {_EDGE})?"
AT_EDGE = f"(?:at|in|on|near) (?:the )?(?:very )?{EDGES}(?: corner| side| edge)?"
_JUST = r"(?:(?:just|directly|immediately|right|straight|located|positioned|placed|listed) )*"
SIDES = {
    "left of": _JUST + r"(?:(?:to|on|at) the )?left(?: hand)?(?: side)? (?:of|from)",
    "right of": _JUST + r"(?:(?:to|on|at) the )?right(?: hand)?(?: side)? (?:of|from)",
    "above": _JUST + "(?:above|over|on top of|higher than)",
    "below": _JUST + "(?:below|under|beneath|underneath|lower than)",
    "beside": _JUST + "(?:next to|beside|near|adjacent to|alongside|closest to|nearest(?: to)?)",
    "after": _JUST + "(?:after|following)",
    "before": _JUST + "(?:before|preceding)",
}
FROM_THE_END = "last|final|penultimate|(?:bottom|lower)(?: ?most)?|from the end"
BETWEEN = "(?:in )?between"
# The local judge passes these on, and a hosted one may answer them.
_HOSTED = r"\w+(?:teenth|tieth)|hundredth|middle|lowest|highest|farthest|furthest"
# A selection is no place, but like one it passes from element to element.
ANY_POSITION = "|".join((ORDINAL, EDGES, *SIDES.values(), BETWEEN, _HOSTED, "selected"))
_LAST_SPELLED_OUT = 9


def ordinal_word(number: int) -> str:
    """The ordinal for a number from 1: "ninth", then "10th"."""
    if number <= _LAST_SPELLED_OUT:
        return SPELLED_ORDINALS[number - 1]
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def begins_with_ordinal(target: str) -> bool:
    """Whether a target that Deskhand worded counts its element: "the third row"."""
    return bool(re.match(f"the (?:{ORDINAL}) ", target))
