"""Parses claims whose verb names a column or a caption: "Night Tern arrives at 21:50"."""

from collections.abc import Iterator

from deskhand.judge.local.parsing.cutting import before, halves, without
from deskhand.judge.local.parsing.quantifiers import is_quantified
from deskhand.judge.local.parsing.readings import any_target, negated
from deskhand.judge.local.parsing.targets import container
from deskhand.judge.local.parsing.values import comparison_of, quantity_of, value_of
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.queries import Claim, Form, HasValue, Named, Target, Test, Within, Writing

# Each verb, and the titles that its value may stand under.
_TITLES = {
    "(?:starts?|started|begins?|began)(?! with)": "start|begin",
    "(?:ends?|ended|finish(?:es|ed)?)(?! with)": "end|finish",
    "arrives?|arrived": "arrives|arrival",
    "departs?|departed|leaves?": "departs|departure|leaves",
    "expires?|expired": "expires|expiry|expiration",
    "lasts?|lasted|takes?|took": "duration|length|elapsed",
    "weighs?|weighed": "weight",
    "earns?": "salary",
    "scores?|scored": "score|points",
    "works? (?:for|at)": "company|employer",
    "works? as": "role|position|job",
    "reports? to": "manager",
    "joins?|joined": "joined",
}


def said_by_a_verb(tokens: Tokens) -> Iterator[Claim]:
    """The readings of a clause in which a row or a card does something at, on or with a value."""
    for pattern, titles in _TITLES.items():
        for lead, _, rest in halves(pattern, tokens):
            subject = before("(?:does|do|did) not", lead) or lead
            if tokens[len(lead)].is_literal or is_quantified(subject) or quantity_of(subject):
                continue
            test, words = comparison_of(rest) or (Test.IS, without("at|on|in", rest))
            if (value := value_of(words)).writing is not Writing.WORDS:
                cell = Within(_titled(titles), container(subject))
                yield negated(HasValue(cell, test, value), subject != lead)


def _titled(titles: str) -> Target:
    """A value under one of some whole titles: Weight, and not Weight limit."""
    names = (title + kind for title in titles.split("|") for kind in ("", " time", " date"))
    return any_target(Named(name, form=Form.WHOLE_NAME) for name in names)
