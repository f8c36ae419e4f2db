"""Answers claims by a setting, a control or a message that speaks for the thing itself."""

import itertools
import re

from deskhand.judge.local.evaluation import scores, states
from deskhand.judge.local.evaluation.comparing import SENTENCE_END, occurrence
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, combined
from deskhand.judge.local.evaluation.matches import Lenience, Match, in_front, leaders, the_one
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.presence import scopes_of
from deskhand.judge.local.evaluation.searching import region
from deskhand.judge.local.evaluation.texts import text_of
from deskhand.judge.local.lexicon import DENIAL, FAILURE, PADDING, SHOWING, is_negative
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.words import GLUE, listed, words_of
from deskhand.judge.queries import Form, Named, Possible, Reported, SettingOn, Trait, Value, Writing
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CONTROLS, TOGGLES, Role
from deskhand.tree.text import mention

_MESSAGES = {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.HEADING}
# A question, a condition or work in progress does not say that something has happened.
_OPEN_ENDED = re.compile(
    r"(?i)[?…]|\.\.\.|\b(?:if|will|would|may|might|please|must|when|being)\b|^(?!warn)\w+ing\b"
)
_WITHOUT_TROUBLE = re.compile(
    r"(?i)\b(?:with no|without(?: any)?) (?:error|problem|warning|issue)s?"
)
_PAST = re.compile(r"(?i)\b(?:\w+ed|sent|could)\b")
_PASSIVE = re.compile(r"(?i)(?<!not )(?<!n.t )(?<!never )\b(?:was|were|been) (\w+ed|sent)\b")
_OTHER_EVENT = re.compile(r"\w{2,}[^e]ed|sent|out|off|down|pending|underway|progress")
_PREPOSITIONS = listed("from to for in into on of with by")
_HARMLESS = GLUE | _PREPOSITIONS | listed("was were has have had been could can did not no never")
_HARMLESS |= listed("cannot successfully now just as already")


def setting_on(finder: Finder, claim: SettingOn) -> Finding | None:
    name = Name(Named(claim.name), finder.screen, strict=True)
    settings = (e for e in name.candidates() if e.sorts & (TOGGLES | {Sort.TOGGLE_BUTTON}))
    matches = [name.match(entry) for entry in settings if _says_just_this(name, entry)]
    best = in_front(leaders(_ranked(matches)))
    entry = best[0].entry if len(best) == 1 else None
    if not entry or claim.is_about_showing == SHOWING.isdisjoint(text_of(entry.node.name).words):
        return None
    finding = states.check(entry, Trait.CHECKED)
    if finding and not finding.truth and entry.node.role is Role.BUTTON:
        return None  # Of a toggle button, "disabled" may or may not be about its being pressed.
    is_greyed = State.DISABLED in entry.node.states and not claim.is_about_showing
    if finding and finding.truth and is_greyed:
        finding = finding._replace(truth=None, reason=f"{finding.reason}, but is greyed out")
    return finding and finding.negated(is_negative(entry.node.name)).times(scores.INFERRED)


def possible(finder: Finder, claim: Possible) -> Finding | None:
    name = Name(Named(claim.action, form=Form.PURPOSE), finder.screen, strict=True)
    controls = [e for e in name.candidates() if e.sorts & (CONTROLS - {Role.CHECK_BOX})]
    # The link Milo does not show that Milo can be deleted.
    if name.words[:1] != ("go",):
        controls = [e for e in controls if any(name.cover(t.text).asked & 1 for t in e.labels)]
    match = the_one(_ranked([name.match(entry) for entry in controls]))
    finding = match and states.check(match.entry, Trait.ENABLED)
    return finding and finding.times(scores.INFERRED)


def reported(finder: Finder, claim: Reported) -> Finding | None:
    screen = finder.screen
    name = Name(Named(claim.words), screen, strict=True)
    if claim.scope:
        scopes = scopes_of(finder, claim.scope)
        entries = [entry for scope in scopes for entry in region(screen, scope.entry).entries]
    else:
        entries = list(filter(_is_announcement, screen.entries))
    findings = []
    for node in (entry.node for entry in entries if entry.node.role in _MESSAGES):
        if name.share_in([text_of(node.name)]) == 1:
            truth = True if claim.is_denied is None else _bears_out(node, name, claim.is_denied)
            reason = f"it says {mention(node)}"
            found = Finding(truth, reason, (node,), scores.INFERRED, shown=(node,))
            findings.append(None if truth is None else found)
    return combined(findings)


def _bears_out(node: Node, name: Name, is_denied: bool) -> bool | None:
    """Whether one clause of a message says that the thing has happened, or has not, as claimed."""
    clauses = (part for s in SENTENCE_END.split(node.name) for part in re.split("[,;] ", s))
    clause = next((part for part in clauses if name.share_in([text_of(part)]) == 1), None)
    if not clause or _OPEN_ENDED.search(node.name) or not _keeps_figures_and_order(clause, name):
        return None
    # "The payment was rejected" denies nothing, though its message reports a failure.
    failures = (words_of(found[0])[-1] for found in FAILURE.finditer(clause))
    is_failure = any(word not in name.words for word in failures)
    if not _is_about_the_same(clause, name, is_failure=is_failure):
        return None
    if DENIAL.search(_WITHOUT_TROUBLE.sub("", clause)) or is_failure:
        # "Invalid rows were removed" does not deny that rows were removed.
        is_none = re.match(r"(?i)\W*(?:no|nothing|none)\b", clause)
        done = (text_of(verb) for verb in _PASSIVE.findall(clause) if not is_none)
        return None if any(name.cover(verb).asked for verb in done) else is_denied
    if (done_to := re.search(r"\w \w+ed ([A-Z]\w+)$", clause)) and name.share_in(
        [text_of(clause[: done_to.start(1)])]
    ) == 1:
        return None  # "Ada invited Bob" does not say that Ada was invited.
    verbs = (Value(verb, Writing.LITERAL) for verb in _PAST.findall(clause))
    said = (occurrence(node, node.name, verb) for verb in verbs)
    return not is_denied if all(found and found.truth for found in said) else None


def _is_about_the_same(clause: str, name: Name, *, is_failure: bool) -> bool:
    """Whether a clause's other words leave it about the claim's thing, and the claim's event."""
    text = text_of(_WITHOUT_TROUBLE.sub("", clause))
    found = name.cover(text).found
    marked = [(word, bool(found >> n & 1)) for n, word in enumerate(text.words)]
    claimed = [n for n, (word, is_claimed) in enumerate(marked) if is_claimed and word not in GLUE]
    if not claimed:
        return False
    spare = {word for word, is_claimed in marked if not is_claimed}
    # "Logged out" is not "logged in", and an upload that was cancelled is no upload.
    is_other_event = not is_failure and any(map(_OTHER_EVENT.fullmatch, spare))
    # "Placed with no fee" denies the fee.
    is_denied_later = any(DENIAL.fullmatch(word) for word, _ in marked[claimed[-1] + 2 :])
    # A contact's photo is not the contact.
    cased = clause.lower() if clause.istitle() else clause
    plain = set(re.findall(r"\b[a-z]+\b", cased)) - _HARMLESS | {"'s"}
    is_compound = not is_failure and any(
        word in plain and not _PAST.fullmatch(marked[n - 1][0])
        for n, (word, is_claimed) in enumerate(marked)
        if n - 1 in claimed and not is_claimed and not (word == "'s" and n + 1 in claimed)
    )
    # What something was removed from has not been removed.
    subject = text_of(name.words[0]).keys.keys()
    first = next((n for n in claimed if subject & text_of(marked[n][0]).keys.keys()), 0)
    is_object = any(word in _PREPOSITIONS for word, _ in marked[:first])
    return not (is_other_event or is_compound or is_object or (is_denied_later and not is_failure))


def _keeps_figures_and_order(clause: str, name: Name) -> bool:
    """Whether the clause is no "10 of 12 rows" for "12 rows", nor "A to B" for "B to A"."""
    shown, words = words_of(clause), name.words
    for place, word in enumerate(words):
        if not word[0].isalnum() and word not in shown:
            return False
        if word[0].isdigit() and re.search(rf"\d ?(?:of|/) ?{re.escape(word)}\b", clause):
            return False
        if word == "to" and "to" in shown and place + 1 < len(words):
            rest = itertools.takewhile(lambda w: w != "by", shown[shown.index("to") :])
            if words[place + 1] in shown and words[place + 1] not in rest:
                return False
    return True


def _ranked(matches: list[Match]) -> list[Match]:
    kept = (match for match in matches if Lenience.TYPO not in match.lenience)
    return sorted(kept, key=lambda match: -match.score)


def _is_announcement(entry: Entry) -> bool:
    """Whether it tells of something done, unlike a caption such as "Delete file"."""
    holders = (holder.node.role in {Role.ALERT, Role.STATUS} for holder in entry.lineage())
    text, is_fresh = entry.node.name, State.ANSWER in entry.node.states
    # "Refunds are issued within 5 days" is always there.
    is_sentence = text.endswith((".", "!")) and (is_fresh or not re.search(r" (?:is|are) ", text))
    return bool(_PAST.search(text)) and (is_sentence or any(holders))


def _says_just_this(name: Name, entry: Entry) -> bool:
    text = text_of(entry.node.name)
    left = name.left_over(text, name.cover(text))
    # In "Show hidden files", only the first of the two is the verb.
    others = [w for w in left if w not in SHOWING | PADDING] + [w for w in left if w in SHOWING][1:]
    is_little_more = len(others) * 2 < name.content.bit_count() and name.is_switched_by(text)
    return name.share_in([text]) == 1 and is_little_more
