"""Parses a question for `read` into the elements that it is about."""

from deskhand.judge.local.parsing.cutting import before, halves, is_all, without
from deskhand.judge.local.parsing.selectors import check_syntax
from deskhand.judge.local.parsing.targets import LONGEST_TARGET, target
from deskhand.judge.local.parsing.traits import STATE
from deskhand.judge.local.tokens import Tokens, implied, tokenise
from deskhand.judge.local.words import GLUE
from deskhand.judge.queries import Question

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
_MOST_WORDS = 32


def parse_question(text: str) -> Question:
    tokens = tokenise(text[:LONGEST_TARGET].rstrip("?. "))
    check_syntax(tokens)
    tokens = without(_OPENING, tokens)
    tokens = before(_CLOSING, tokens) or tokens
    words = " ".join(token.text for token in tokens[:_MOST_WORDS] if token.word not in GLUE)
    return Question(tuple(map(target, _topics(tokens))), words, is_all(_TITLE, tokens))


def _topics(tokens: Tokens) -> list[Tokens]:
    """Rewords "tab is selected" as "selected tab", and "seats does Ada" as "seats of Ada"."""
    topics = [tokens]
    for things, _, rest in halves("is|are|does|do", tokens)[:1]:
        if is_all(STATE, rest):
            topics.insert(0, rest + things)
        else:
            topics.append(things + implied("of") + without("there|listed|shown|in|on", rest))
    return [*topics, *filter(None, [before(STATE, tokens)])]
