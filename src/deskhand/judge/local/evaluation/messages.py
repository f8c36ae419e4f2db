"""Tells whether a text may be a message, a warning or an error, though it does not say so."""

import re

from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.lexicon import DENIAL, FAILURE
from deskhand.judge.local.nouns import MESSAGES, Sort
from deskhand.tree.nodes import State
from deskhand.tree.roles import (
    CONTROLS,
    FIELDS,
    ROWS,
    WINDOWS,
    Role,
)

# What a text may say when it objects without calling itself an error.
_OBJECTION = re.compile(
    r"(?i)\b(?:must|please|required|too (?:long|short|many|large)|already|missing|problem|oops"
    r"|sorry|try again|declined|lost|unavailable|unreachable|expired|corrupt\w*|crash\w*|broken"
    r"|insufficient|not enough|unexpected|forbidden|unauthori[sz]ed|timeout|(?:disk|is) full"
    r"|bad (?:gateway|request)|traceback|fatal|panic|offline|disconnected|locked|blocked|conflict"
    r"|uh.oh|whoops|exceed\w*|unknown|unsupported|illegal|mismatch|went wrong|nan)\b"
    r"|^\W*(?:http )?[45]\d\d\b(?![.,]\d)|\b(?-i:E[A-Z]{4,}\b:|ERR_\w+|0x[8cC][0-9A-Fa-f]{7})"
    r"|[⚠❌⛔✖✗]"
)
_CRASH = re.compile(r"(?i)\b(?:traceback|fatal|panic\w*|segmentation fault|core dumped)\b")
_ADVICE = re.compile(r"(?i)\b(?:may|might|expir\w+|soon|overdue|running (?:low|out)|careful)\b")
_GOOD_NEWS = re.compile(
    r"(?i)\b(?:saved|added|created|updated|changed|renamed|deleted|removed|moved|copied|sent"
    r"|applied|done|complete|completed|finished|success|successful(?:ly)?|succeeded|welcome|thanks?"
    r"|ready|ok|placed|submitted|received|loaded|opened|exported|imported|uploaded|downloaded"
    r"|confirmed|booked|paid|registered|connected|(?:logged|signed) (?:in|out)|restored|archived"
    r"|published|scheduled|approved|accepted|cleared|selected|found|showing|hello"
    r"|up to date)\b|[✓✔✅]"
)
_RESERVATION = re.compile(
    r"(?i)\b(?:but|however|yet|although|though|except|instead|only|partly|partially|unfortunately)\b"
)
_SENTENCE = 4


def may_be_a_message(entry: Entry) -> bool:
    """Whether a plain text may be news from the app, and not a caption."""
    node = entry.node
    if node.role not in {Role.STATIC_TEXT, Role.HEADING} or entry.row or node.name.endswith(":"):
        return False
    is_a_sentence = node.name.endswith((".", "!", "…")) or len(node.name.split()) >= _SENTENCE
    is_news = State.ANSWER in node.states or _GOOD_NEWS.search(node.name)
    return bool(is_a_sentence or is_news or may_be_a_problem(entry))


def may_be_a_warning(entry: Entry) -> bool:
    """Whether it may warn without saying so, as "Winds may delay sailings" does."""
    node = entry.node
    if node.role is Role.STATUS and node.text.endswith((".", "!")):
        if not _is_plainly_well(node.text):
            return True
    return bool(node.role in MESSAGES and not entry.row and _ADVICE.search(node.name))


def may_be_a_problem(entry: Entry) -> bool:
    """Whether it may report an error in words that are not known."""
    node = entry.node
    if node.role in WINDOWS and entry.layer:
        kinds = {Role.STATIC_TEXT, Role.BUTTON, Role.IMAGE, Role.HEADING}
        is_question = any(child.name.endswith("?") for child in node.children)
        return all(child.role in kinds for child in node.children) and not is_question
    if node.role is Role.ALERT:
        return bool(node.text)
    if node.role in FIELDS and node.states & {State.INVALID, State.IN_RED}:
        return True
    if node.role is Role.TEXT_AREA:
        # A terminal or a log. What a person typed is data, whatever it says.
        is_output = State.EDITABLE not in node.states or node.states & {State.TERMINAL, State.SEEN}
        return bool(is_output and _reports_a_failure(node.value or ""))
    if entry.row and Sort.HEADER not in entry.sorts and node.role not in CONTROLS - ROWS:
        return _reports_a_failure(node.name)
    is_message = (node.role in MESSAGES or node.role is Role.HEADING) and not entry.row
    if is_message and State.IN_RED in node.states:
        return True
    if is_message and State.ANSWER in node.states and not _is_plainly_well(node.name):
        return True
    return is_message and bool(_OBJECTION.search(node.name) or FAILURE.search(node.name))


def _reports_a_failure(text: str) -> bool:
    return bool(FAILURE.search(text) or _CRASH.search(text))


def _is_plainly_well(text: str) -> bool:
    """Whether an app's answer is good news, or is a readout and no message at all."""
    if DENIAL.search(text) or _RESERVATION.search(text):
        return False
    is_readout = any(map(str.isdigit, text)) and len(re.findall(r"[^\W\d]{2,}", text)) < _SENTENCE
    is_good = all(map(_GOOD_NEWS.search, re.split(r"(?<=[.!;]) +", text)))
    return is_readout or not any(map(str.isalpha, text)) or is_good
