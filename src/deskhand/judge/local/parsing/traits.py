"""The words for an element's states."""

from deskhand.judge.local.parsing.cutting import is_all
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.queries import Trait

_SWITCHED = "(?:(?:turned|switched|toggled|set to) )?"
_WORDS = {
    f"checked|ticked|{_SWITCHED}on|toggled|marked|activated": (Trait.CHECKED, True),
    "pressed(?: in| down)?|pushed(?: in)?": (Trait.CHECKED, True),
    f"unchecked|unticked|{_SWITCHED}off|unmarked|deactivated": (Trait.CHECKED, False),
    "mixed|indeterminate|(?:partly|partially|half) (?:checked|ticked)": (Trait.MIXED, True),
    "selected|chosen|highlighted|picked": (Trait.SELECTED, True),
    "unselected|deselected": (Trait.SELECTED, False),
    "active|current": (Trait.ACTIVE, True),
    "inactive": (Trait.ACTIVE, False),
    "focus+ed|in focus": (Trait.FOCUSED, True),
    "unfocus+ed": (Trait.FOCUSED, False),
    "disabled|gr[ae]yed(?: out)?|dimmed|unavailable|insensitive|unclickable": (
        Trait.ENABLED,
        False,
    ),
    "enabled|clickable|usable|sensitive": (Trait.ENABLED, True),
    "expanded|unfolded": (Trait.EXPANDED, True),
    "collapsed|folded": (Trait.EXPANDED, False),
    "editable|writable": (Trait.EDITABLE, True),
    "read only|readonly": (Trait.EDITABLE, False),
    "(?:(?:marked|flagged)(?: as)? )?invalid": (Trait.INVALID, True),
    "empty|blank|cleared": (Trait.EMPTY, True),
    "filled(?: in| out)?|non empty|nonempty|populated": (Trait.EMPTY, False),
}
STATE = "|".join(_WORDS)


def trait_of(tokens: Tokens) -> tuple[Trait, bool] | None:
    """The state that the words are, and whether they say that an element has it."""
    return next((found for pattern, found in _WORDS.items() if is_all(pattern, tokens)), None)
