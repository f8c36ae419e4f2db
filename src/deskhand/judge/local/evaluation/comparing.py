"""Holds one text from the screen against a claim's value. The app's text is never corrected."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from deskhand.judge.local import patterns
from deskhand.judge.local.evaluation import quantities, scores
from deskhand.judge.local.evaluation.cuts import why_open_ended
from deskhand.judge.local.evaluation.findings import Finding, doubted, unproven
from deskhand.judge.local.evaluation.texts import has_words, places_of, plain
from deskhand.judge.local.evaluation.units import differ_in_writing, units_in
from deskhand.judge.local.lexicon import DENIAL, FAILURE
from deskhand.judge.queries import Test, Value, Writing
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CELLS, FIELDS, ROWS, TEXT_ENTRIES, WINDOWS, Role
from deskhand.tree.text import mention, quoted, telling_part

ORDERS = {
    Test.MORE: {1},
    Test.LESS: {-1},
    Test.AT_LEAST: {0, 1},
    Test.AT_MOST: {-1, 0},
    Test.IS: {0},
    Test.EXACTLY: {0},
}
"""For each test, the signs of the shown less the claimed that pass it."""
SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n|\s[-–—|·•]\s|\s\s")
_CLAUSE_END = re.compile(r"[,;:()]")
_NOT_YET = re.compile(r"(?i)\b(?:will be|to be|being|if|whether|until|once|almost|nearly)\b")
_JUST_DENIED = re.compile(rf"(?i)(?:{DENIAL.pattern[4:]})(?: (?:be|been|yet))*\W*$")
_DENIED_AFTER = re.compile(r"(?i)^\s*[:=?]\s*(?:no|false|never)\W*$")
_EVALUATIVE = re.compile(
    r"\w+(?:ed|ing|ble|ful|ous|ive|ect|lid)|wrong|right|good|bad|fine|set|default|empty|blank|open|on|off|active|current"
)
_OUTCOME = re.compile(r"(?i)(?:ed|sent|done|complete|paid)\W*$")
_BEFORE_NO_OUTCOME = re.compile(r"(?i)\b(?:be|before|instead|0|zero|partly|partially)\b|\bun-$")
_AFTER_NO_OUTCOME = re.compile(r"(?i)^\?|^: 0\b|^[^.]*\b(?:in part|partly|partially)\b")
_A_SHARE_OF = re.compile(r"\d (?:out )?of $")
_BARE_FAILURE = re.compile(r"(?i)\s*(?:error|failed|failure)\W*")
_VERSION = re.compile(
    r"(?i)\b(?:version|release|revision|build|firmware|section|clause|chapter|outline|wbs|id)\b"
)
_CASED = re.compile(r"(?<!\S)(?:[~.]*/\S*\w|[\w-]{2,}(?:\.\w+)*\.[^\W\d]\w*|\w*[a-z]{2}[A-Z]\w*)")
_BOUND = re.compile(r"^(?:[<>≤≥~≈]=?|(?i:under|over|about|up to)) ?\W?\d|\d\+$")
_PERCENTAGE = re.compile(r"[1-9]\d?|100")
_MAY_DRAW_MORE = ROWS | CELLS | {Role.IMAGE, Role.PROGRESS_BAR}
_LONGEST_CONTEXT = 300
_SHORTEST_PHONE_NUMBER = 7


class Shown(NamedTuple):
    """A text that an element shows."""

    node: Node
    text: str
    is_one_value: bool = True
    """Whether it is a field's, a cell's or a caption's value, and not running text."""


class Occurrence(NamedTuple):
    """How a value occurs in a longer text."""

    truth: bool | None
    """True if plainly. False if it is denied there, and None if it is in a report of failure."""
    remark: str = ""


def compare(shown: Shown, test: Test, value: Value, decimal_mark: str) -> Finding:
    node, text = shown.node, shown.text
    if State.SECRET in node.states and text:
        if value.text:
            return doubted(f"the text of {mention(node)} is secret", node)
        return Finding(False, f"{mention(node)} is not empty", (node,))
    is_untold = node.role in FIELDS and State.OPAQUE in node.states and not text
    if is_untold or (node.role is Role.COMBO_BOX and node.value is None):
        return unproven(f"{mention(node)} does not tell its value", node)
    found = _Comparison(shown, value, decimal_mark).finding(test)
    is_long_bar = node.role is Role.PROGRESS_BAR and node.limits and node.limits[1] > 100
    if is_long_bar and _PERCENTAGE.fullmatch(value.text) and value.writing is not Writing.QUOTED:
        return doubted(f"{found.reason}, and the claim's number may be a percentage", node)
    if found.truth and test is not Test.MATCHES and differ_in_writing(text, value.text):
        return unproven(f"{found.reason}, whose unit is written otherwise", node)
    if found.truth and test is not Test.MATCHES and differs_in_case(text, value.text):
        return unproven(f"{found.reason}, in other letter case", node)
    if node.excerpt and not (found.truth and test in {Test.CONTAINS, Test.SHOWS}):
        return unproven(f"only part of the text of {mention(node)} was read", node)
    is_found = found.truth and test in {Test.CONTAINS, Test.SHOWS, Test.ENDS, Test.MATCHES}
    if node.role is Role.TEXT_AREA and not is_found and (why := why_open_ended(node)):
        return unproven(f"{found.reason}, but {why}", node)
    found = found._replace(is_by_absence=_rests_on_absence(node, test, found.truth))
    return found if node.role in FIELDS else found._replace(shown=(node,) if found.truth else ())


def _rests_on_absence(node: Node, test: Test, truth: bool | None) -> bool:
    """Whether the answer could change if more were drawn on an element than its text has."""
    is_a_search = test in {Test.CONTAINS, Test.SHOWS}
    if node.role is Role.TEXT_AREA and State.SEEN in node.states:
        return not (is_a_search and truth)
    return is_a_search and truth is False and node.role in _MAY_DRAW_MORE


def compare_under(titles: list[str], shown: Shown, test: Test, value: Value, mark: str) -> Finding:
    """A comparison that heeds what a value's titles say of it: its unit, or that it is a code."""
    found = compare(shown, test, value, mark)
    claimed, bare = quantities.amounts(value.text), quantities.amounts(shown.text)
    if not (claimed and bare) or bare[0].unit.measure:
        return found
    if any(map(_VERSION.search, titles)) and "." in shown.text + value.text:
        if test not in {Test.CONTAINS, Test.SHOWS, Test.IS, Test.EXACTLY}:
            return doubted(f"{found.reason}, and versions are not ordered as numbers", shown.node)
        return compare(shown, test, Value(value.text, Writing.QUOTED), mark)
    units = {unit for title in titles for unit in units_in(title)}
    is_other = units and claimed[0].unit.measure and claimed[0].unit not in units
    if is_other or any(differ_in_writing(title, value.text) for title in titles):
        return doubted(f"{found.reason}, and its title gives another unit", shown.node)
    return found


def occurrence(node: Node, text: str, value: Value) -> Occurrence | None:
    """A value's occurrence in a text as whole words. A quotation must keep its letter case."""
    keeps_case = value.writing is Writing.QUOTED
    found = None
    for start, stop in places_of(text, value.text, keeps_case=keeps_case):
        if differ_in_writing(text[start:stop], value.text):
            found = Occurrence(None, "whose unit is written otherwise")
            continue
        if differs_in_case(text[start:stop], value.text):
            found = Occurrence(None, "in other letter case")
            continue
        # What a person typed is data, whatever it says.
        if State.EDITABLE in node.states or value.expects_failure:
            return Occurrence(True)
        following = text[stop : stop + _LONGEST_CONTEXT]
        *earlier, lead = SENTENCE_END.split(text[max(start - _LONGEST_CONTEXT, 0) : start])
        tail, *later = SENTENCE_END.split(following)
        is_under_failure = any(map(_BARE_FAILURE.fullmatch, (*earlier[-1:], *later[:1])))
        if re.search(r"[.!?]$", value.text):
            tail = ""
        clause = _CLAUSE_END.split(lead)[-1]
        if _JUST_DENIED.search(clause) or _DENIED_AFTER.match(tail):
            found = found or Occurrence(False, "which denies it")
        elif FAILURE.search(value.text):
            return Occurrence(True)
        elif FAILURE.search(lead) or FAILURE.search(tail) or is_under_failure:
            found = Occurrence(None, "which reports a failure")
        elif DENIAL.search(clause) or _NOT_YET.search(clause) or _denies_next(tail):
            found = Occurrence(None, "which may deny it")
        elif _A_SHARE_OF.search(clause) and _OUTCOME.search(value.text):
            found = Occurrence(None, "in which only some of them are meant")
        elif _OUTCOME.search(value.text) and (
            _BEFORE_NO_OUTCOME.search(clause)
            or _AFTER_NO_OUTCOME.search(following)
            or (_falls_short(clause + tail) and not re.search(r"\d", value.text))
        ):
            found = Occurrence(None, "which does not say that it has happened")
        else:
            return Occurrence(True)
    return found


def is_nearly_in(text: str, value: Value) -> bool:
    """Whether the value is in the text but for letter case, spacing or punctuation."""
    found = occurrence(Node("", Role.STATIC_TEXT), text, Value(value.text, Writing.LITERAL))
    if found:
        return found.truth is not False
    letters = re.findall(r"[^\W\d_]+", value.text)
    is_words = letters and not re.search(r"\d", value.text)
    loosely = r"\W*".join(map(re.escape, letters))
    return bool(is_words and re.search(rf"(?i)\b{loosely}\b", text))


def differs_in_case(text: str, wanted: str) -> bool:
    """Whether a path, a file's name or a code is in a text only in other letter case."""
    lower = text.lower()
    return any(name not in text and name.lower() in lower for name in _CASED.findall(wanted))


def _falls_short(words: str) -> bool:
    """Whether they count none, or fewer than all, as "0 files" and "2 of 5" do."""
    shares = re.findall(r"\b(\d+)(?: of | out of |/)(\d+)\b(?!/)", words)
    return any(part != whole for part, whole in shares) or bool(re.match(r"\s*0 \w", words))


def _denies_next(tail: str) -> bool:
    """Whether a text goes on as "Changes" does in "Changes were not saved"."""
    return bool(re.match(r"(?i) (?:(?:is|are|was|were|has|have) )?(?:not|never)\b|n['’]t", tail))


class _Comparison:
    def __init__(self, shown: Shown, value: Value, decimal_mark: str) -> None:
        self._shown, self._value, self._mark = shown, value, decimal_mark
        self._node, self._is_quoted = shown.node, value.writing is Writing.QUOTED
        texts = map(plain, (shown.text, value.text))
        self._text, self._wanted = texts if self._is_quoted else map(str.lower, texts)

    def finding(self, test: Test) -> Finding:
        if test is Test.EXACTLY:
            one, other = (unicodedata.normalize("NFC", t.text) for t in (self._shown, self._value))
            return self._said(one == other)
        if test is Test.MATCHES:
            return self._said(patterns.is_in(self._shown.text, self._value.text))
        if test is Test.STARTS:
            return self._said(self._text.startswith(self._wanted))
        if test is Test.ENDS:
            return self._said(self._text.endswith(self._wanted))
        if test is not Test.IS and test in ORDERS:
            if _BOUND.search(self._text):
                return self._said(None, "which is no exact figure")._replace(fit=scores.FOUND)
            unordered = None if quantities.is_a_figure(self._shown.text) else False
            return self._as_quantities(ORDERS[test]) or self._said(unordered, is_narrow=True)
        if self._text == self._wanted:
            is_typed = State.EDITABLE in self._node.states and self._is_quoted and test is Test.IS
            is_spaced = is_typed and self._shown.text.strip("\n") != self._value.text.strip("\n")
            return self._said(not is_spaced or "\n" in self._shown.text, is_narrow=is_spaced)
        if not self._is_quoted and (found := self._as_quantities({0})):
            return found
        return self._as_words(test)

    def _said(self, truth: bool | None, remark: str = "", *, is_narrow: bool = False) -> Finding:
        text = self._shown.text
        said = quoted(text) if truth else telling_part(text, self._value.text)
        reason = f"{mention(self._node)} shows {said}"
        reason += f", {remark}" if remark else ""
        fit = {True: scores.FOUND, False: scores.DIFFERS, None: scores.DOUBTED}[truth]
        return Finding(truth, reason, (self._node,), fit, is_narrow and not truth)

    def _as_words(self, test: Test) -> Finding:
        node, text, wanted = self._node, self._text, self._wanted
        if node.role not in TEXT_ENTRIES and wanted and wanted in _readings_of(node, text):
            return self._said(True)
        if found := occurrence(node, self._shown.text, self._value):
            if not found.truth:
                return self._said(found.truth, found.remark, is_narrow=True)._replace(
                    is_unproven=True
                )
            if test is Test.CONTAINS or (test is Test.SHOWS and not self._shown.is_one_value):
                return self._said(True)
            is_wrong = test is Test.IS and (self._is_quoted or node.role in TEXT_ENTRIES)
            return self._said(False if is_wrong else None, "which is more")
        if (
            not text
            and test is Test.SHOWS
            and has_words(plain(node.placeholder), plain(self._value.text))
        ):
            return self._said(None, "and those words are only its placeholder")
        is_option = node.role is Role.COMBO_BOX and wanted.isalpha()
        if self._value.writing is Writing.WORDS and (
            not is_option or _EVALUATIVE.fullmatch(wanted)
        ):
            return self._said(None)._replace(fit=scores.NOT_UNDERSTOOD)
        if not self._is_quoted and self._shown.is_one_value and _is_reworded(text, wanted):
            return self._said(None)
        if test is Test.CONTAINS and node.role is Role.COMBO_BOX and not node.children:
            return unproven(f"the options of {mention(node)} are not shown", node)
        is_narrow = is_nearly_in(self._shown.text, self._value) and test is not Test.IS
        is_inside = test is Test.CONTAINS and wanted.isalpha() and wanted in text
        return self._said(False, is_narrow=is_narrow or is_inside)

    def _as_quantities(self, orders: set[int]) -> Finding | None:
        """The finding if both are numbers, or both dates. Every reading must give the same."""
        shown = quantities.amounts(self._shown.text, self._mark)
        claimed = quantities.amounts(self._value.text, self._claims_mark())[:1]
        if shown and claimed:
            return self._as_amounts(shown, claimed[0], orders)
        pairs = [
            quantities.order_of_moments(one, other)
            for order, one in quantities.moments(self._shown.text).items()
            for its_order, other in quantities.moments(self._value.text).items()
            if order == its_order or not (order and its_order)
        ]
        truths = {None if order is None else order in orders for order in pairs}
        if 0 in pairs and quantities.differ_in_weekday(self._text, self._wanted):
            return self._said(False if orders == {0} else None)
        return self._said(truths.pop() if len(truths) == 1 else None) if truths else None

    def _claims_mark(self) -> str:
        """A claim's `1.234` is written as the screen writes it, if it is copied from there."""
        is_copied = re.search(r"\d ?€", self._value.text) or self._text.startswith(self._wanted)
        return self._mark if is_copied else "."

    def _as_amounts(
        self, shown: list[quantities.Amount], claimed: quantities.Amount, orders: set[int]
    ) -> Finding:
        node = self._node
        is_added = claimed.unit.measure and not shown[0].unit.measure
        is_unit = claimed.unit.is_known or claimed.unit.measure in node.name.casefold()
        is_unit |= node.role is Role.SPIN_BUTTON and bool(re.search("[^s]s$", self._wanted))
        is_share = claimed.unit.measure == "%"
        if is_added and not (is_share if node.role is Role.PROGRESS_BAR else is_unit):
            return self._said(None)._replace(fit=scores.NOT_UNDERSTOOD)
        if is_added and is_share and node.role in {Role.PROGRESS_BAR, Role.SLIDER}:
            return self._as_a_share(shown[0].number, claimed, orders)
        zeros = {bool(re.match(r"0\d", text)) for text in (self._text, self._wanted)}
        if True in zeros and orders == {0} and node.role is not Role.SPIN_BUTTON:
            return self._said(False)
        signs = [quantities.order_of_amounts(amount, claimed) for amount in shown]
        if signs[0] is None:
            is_known = shown[0].unit.is_known and claimed.unit.is_known
            is_other = is_known or shown[0].number != claimed.number
            return self._said(False if is_other and orders == {0} else None)
        # With no sign of the locale, 1,234 is taken as English has it, and is never called wrong.
        is_other_true = any(sign in orders for sign in signs[1:]) and "." in self._shown.text
        return self._said(signs[0] in orders or (None if is_other_true else False))

    def _as_a_share(self, number: Decimal, claimed: quantities.Amount, orders: set[int]) -> Finding:
        """The finding on a percentage of a progress bar's or a slider's range."""
        node = self._node
        if not (node.limits and all(map(math.isfinite, node.limits))):
            return self._said(None, "of an unknown whole")
        low, high = map(Decimal, node.limits)
        share = Decimal(round((number - low) / (high - low) * 100))
        truth = quantities.order_of_amounts(claimed._replace(number=share), claimed) in orders
        # A slider may itself count in percent, as one for a zoom does.
        is_sure = node.role is Role.PROGRESS_BAR or (truth and low == 0 and high in {1, 100})
        return self._said(truth if is_sure else None, f"which is {share}% of its range")


def _is_reworded(text: str, wanted: str) -> bool:
    """Whether a figure comes with words of the claim's own, or has only other punctuation."""
    words = re.findall(r"[^\W\d]{2,}", wanted)
    if not words:
        digits = re.sub(r"\D", "", wanted)
        return len(digits) >= _SHORTEST_PHONE_NUMBER and digits == re.sub(r"\D", "", text)
    is_figure_led = re.match(r"\W*\d", wanted) and not quantities.is_a_figure(wanted)
    return bool(is_figure_led) and not any(word in text for word in words)


def _readings_of(node: Node, text: str) -> list[str]:
    """What a text is with no closing mark: one part of a title, or an option without its gloss."""
    found = [text.rstrip(".…: ")]
    if node.role in WINDOWS | {Role.WEB_AREA}:
        found += re.split(" [-—] ", text)
    if node.role is Role.COMBO_BOX and (gloss := re.fullmatch(r"(.+) \((.+)\)", text)):
        found += gloss.groups()
    return found
