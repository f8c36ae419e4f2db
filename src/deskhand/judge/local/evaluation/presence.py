"""Answers whether something is on the screen. Absence needs proof."""

import re

from deskhand.judge.local.evaluation import columns, records, scores, states
from deskhand.judge.local.evaluation.comparing import differs_in_case, is_nearly_in
from deskhand.judge.local.evaluation.cuts import why_cut, why_popups_unknown
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder, plain_readings
from deskhand.judge.local.evaluation.findings import (
    Finding,
    absent,
    combined,
    doubted,
    of_the_subject,
    unproven,
)
from deskhand.judge.local.evaluation.matches import Lenience, Match, leaders
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.naming import fit
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.searching import Region, region, search
from deskhand.judge.local.lexicon import DENIAL, FAILURE
from deskhand.judge.local.nouns import MESSAGES, NOUNS, REGIONS, THINGS, Noun, Sort
from deskhand.judge.local.words import stem
from deskhand.judge.queries import (
    AnyTarget,
    Exists,
    HasState,
    Listing,
    Named,
    Selector,
    ShowsText,
    Target,
    Trait,
    Value,
    Writing,
    parts_of,
)
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import (
    COLLECTIONS,
    CONTROLS,
    FIELDS,
    PRESSABLE,
    ROWS,
    TEXT_ENTRIES,
    TOGGLES,
    WINDOWS,
    Role,
)
from deskhand.tree.text import mention, quoted

_MOST_SCOPES = 6
_MOST_WORDS_SHARED = 0.5
_POPUPS = WINDOWS - {Role.ALERT} | {Role.MENU}
_PROBLEMS = {Sort.PROBLEM, Sort.WARNING}
_NOTHING = re.compile(r"(?i)(?:0|no|none|never|false)\b(?![.,]\d)")
_SETTING = re.compile(
    r"(?i)(?!(?:add|new|save|edit|set|start|send|clear|delete|remove|enable|disable|turn|show)\b)"
    r"(?:[\w-]+ ){0,2}(?:mode|theme|\w+(?:ations?|ption|ing)|bluetooth|wi-?fi|[2m]fa|alerts)"
)
_UNFILLED = re.compile(
    r"(?i)\W*(?:[0\W]*|un\w+ed|unknown|unset|no(?:ne|body|t)?\b.*|tb[acd]|null|empty)\W*"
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
_PROBLEM_TITLE = re.compile(r"(?i)(?:error|warning|failure|problem)(s)?:?")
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


def shows_text(finder: Finder, claim: ShowsText) -> Finding | None:
    where, mark = region(finder.screen, None), finder.screen.decimal_mark
    found = search(where, claim.value, mark)
    if not found.truth or claim.value.writing is Writing.QUOTED or len(found.subjects) > 1:
        return found
    others = [e for e in where.entries if e.node.role not in PRESSABLE or _is_content(e)]
    if (elsewhere := search(where._replace(entries=others), claim.value, mark)).truth:
        return elsewhere
    return _only_a_control(found.subjects[0])


def exists(finder: Finder, claim: Exists) -> Finding | None:
    if not claim.scope:
        return _exists_anywhere(finder, claim)
    scopes = [m for m in scopes_of(finder, claim.scope) if _can_hold(finder, m, claim.target)]
    findings = [
        f.times(m.score) for m in scopes if (f := _exists_in(finder, claim.target, m.entry))
    ]
    # "In the list" is in any of them.
    is_any = all(not match.label for match in scopes)
    found = next((finding for finding in findings if finding.truth and is_any), None)
    return found or combined(f._replace(fit=max(g.fit for g in findings)) for f in findings)


def has_state(finder: Finder, claim: HasState) -> Finding | None:
    matches = finder.find(claim.target)
    if claim.trait is Trait.EMPTY and not leaders(matches):
        matches = finder.only_one_of_its_kind(claim.target)
    if claim.trait is Trait.OPEN:
        # "The file is open" is not about the File menu.
        matches = [
            m for m in matches if m.noun or m.is_literal or Sort.MENU_TITLE not in m.entry.sorts
        ]
    if claim.trait in {Trait.SWITCHED_ON, Trait.CHECKED, Trait.ENABLED}:
        matches = [match for match in matches if _is_its_switch(finder, match)]

    def judge(match: Match) -> Finding | None:
        found = states.check(match.entry, claim.trait)
        if claim.trait is Trait.ENABLED and found and found.truth and _names_a_setting(match):
            return doubted(f"{found.reason}, which does not say that it is on", match.entry.node)
        return found

    found = of_the_subject(matches, judge)
    if found or claim.trait is not Trait.OPEN:
        return found
    nouns = [NOUNS[named.noun] for named in plain_readings(claim.target) if named.noun]
    can_close = any(noun.means & (_POPUPS | {Role.TAB}) for noun in nouns)
    missing = _exists_in(finder, claim.target, None) if can_close else None
    return missing if missing and not missing.truth else None


def scopes_of(finder: Finder, scope: Target) -> list[Match]:
    scopes = finder.containers(scope)
    return scopes if len(scopes) <= _MOST_SCOPES else []


def matches_in(finder: Finder, target: Target, scope: Entry | None) -> list[Match]:
    inside = set(region(finder.screen, scope).entries) - {finder.screen.root}
    if scope and not scope.row:
        inside.discard(scope)
    return [match for match in finder.find(target) if match.entry in inside]


def absence(finder: Finder, target: Target, scope: Entry | None) -> Finding | None:
    """What it shows that nothing matched. None unless the words were understood."""
    where = region(finder.screen, scope)
    if scope and scope.node.role is Role.TAB and State.SELECTED not in scope.node.states:
        return unproven(f"{mention(scope.node)} is not the open one", scope.node)
    readings = target.readings if isinstance(target, AnyTarget) else (target,)
    if any(isinstance(reading, Selector) for reading in readings):
        return _proven(where, "nothing matches the selector")
    plain = plain_readings(target)
    if named := next((named for named in plain if named.noun), None):
        return _no_such_kind(finder, named, where)
    return _no_such_name(finder, plain[-1], where, scope) if plain else None


def _names_a_setting(match: Match) -> bool:
    """Whether a link or a button, which was not called one, bears the name of a setting."""
    node = match.entry.node
    is_plain = node.role in {Role.LINK, Role.BUTTON} and State.CHECKABLE not in node.states
    return (
        is_plain and not (match.noun or match.is_selector) and bool(_SETTING.fullmatch(node.name))
    )


def _is_its_switch(finder: Finder, match: Match) -> bool:
    """Whether a toggle that a few words of its label name can speak for what those mean."""
    is_part = Lenience.PART in match.lenience and match.entry.node.role in TOGGLES
    if match.noun or not (is_part and match.label and isinstance(match.query, Named)):
        return True
    return Name(match.query, finder.screen, strict=True).is_switched_by(match.label.text)


def _can_hold(finder: Finder, scope: Match, target: Target) -> bool:
    """Whether a scope is something that a target can be in: no field, button or stray text."""
    entry = scope.entry
    if any(match.entry.holds(entry) for match in leaders(finder.find(target)) if not entry.row):
        return False
    if any(records.may_be_any_figure(scope, named.name) for named in plain_readings(target)):
        return False
    if (
        entry.children
        or entry.row
        or entry.sorts & (COLLECTIONS | {Role.STATUS, Role.TAB, Sort.HEADER})
    ):
        return entry.node.role not in FIELDS
    return Lenience.PART not in scope.lenience and len(region(finder.screen, entry).entries) > 1


def _exists_anywhere(finder: Finder, claim: Exists) -> Finding | None:
    """The link Dashboard does not show the dashboard, nor the check box Toolbar the toolbar."""
    found = _exists_in(finder, claim.target, None)
    if found and found.truth is None and any(node.role in TOGGLES for node in found.subjects):
        return found._replace(fit=scores.ONLY_A_CONTROL)
    if not (found and found.truth):
        return found
    sure = list(filter(_is_sure, leaders(matches_in(finder, claim.target, None))))
    openers = PRESSABLE if claim.may_be_a_view else PRESSABLE - {Role.BUTTON, Role.MENU_ITEM}

    def only_leads_there(match: Match) -> bool:
        names = (part.name for part in parts_of(match.query) if isinstance(part, Named))
        is_called = match.noun or match.is_selector or any('"' in name for name in names)
        return not is_called and match.entry.node.role in openers and not _is_content(match.entry)

    return _only_a_control(sure[0].entry.node) if all(map(only_leads_there, sure)) else found


def _is_content(control: Entry) -> bool:
    """Whether a control's label tells what is shown: it is a record's, or the open tab's."""
    is_open = control.node.role is Role.TAB and State.SELECTED in control.node.states
    return is_open or bool(control.row and control.row.node.role is Role.TABLE_ROW)


def _only_a_control(node: Node) -> Finding:
    reason = f"only {mention(node)} has those words; if that is meant, say what it is or quote them"
    return Finding(None, reason, (node,), scores.ONLY_A_CONTROL)


def _exists_in(finder: Finder, target: Target, scope: Entry | None) -> Finding | None:
    matches = matches_in(finder, target, scope)
    if sure := next(filter(_is_sure, leaders(matches)), None):
        node, said = sure.entry.node, "\n".join(part.text for part in sure.entry.node.walk())
        names = (n.name for n in parts_of(target) if isinstance(n, Named) and not n.opens)
        if any(differs_in_case(said, name) for name in names):
            return doubted(f"{mention(node)} is there, but in other letter case", node)
        return Finding(True, f"{mention(node)} is there", (node,), sure.score, shown=(node,))
    near = [m for m in matches if m.score >= scores.WEAK and not _is_another_record(m)]
    if rival := next((match for match in near if Lenience.TYPO not in match.lenience), None):
        return doubted(f"{mention(rival.entry.node)} may be what is meant", rival.entry.node)
    missing = absence(finder, target, scope)
    return missing._replace(is_narrow=True) if missing and near else missing


def _is_sure(match: Match) -> bool:
    """Whether a match shows that the thing is there. A name that was copied must be as copied."""
    node, label = match.entry.node, match.label
    if match.is_barred or match.lenience & (Lenience.TYPO | Lenience.OTHER_ROLE):
        return False
    if label and label.value and _NOTHING.match(label.value):
        return False
    is_empty_field = node.role in TEXT_ENTRIES and not node.value
    # An empty field for a postcode is no postcode, nor "Completed (0)" a completed one.
    if not match.noun and is_empty_field and not (match.is_literal or match.is_selector):
        return False
    if _is_a_command_about_it(match) or _is_a_title_over_problems(match):
        return False
    if isinstance(match.query, Listing) and node.text.endswith("(0)"):
        return False
    if label and label.source is Source.COLUMN:
        if columns.is_blank(match.entry) or _UNFILLED.fullmatch(columns.text_in(match.entry)):
            return False
    is_title = node.role in {Role.STATIC_TEXT, Role.HEADING, Role.GROUP} and not (
        match.noun or match.is_literal
    )
    if is_title and label and (last := label.text.words[-1]).endswith("s"):
        # The title "Open orders" does not show that there are any, nor does a pane of that name.
        if stem(last) in THINGS or node.role is Role.GROUP:
            return False
    if not (label and match.lenience):
        return Lenience.INDIRECT not in match.lenience or match.score > scores.BY_SURROUNDINGS
    if records.is_record(match.entry, label):
        return True
    if node.role in MESSAGES and not match.entry.sorts & _PROBLEMS and DENIAL.search(label.raw):
        return False
    if match.entry.sorts & _PROBLEMS and not (match.noun and match.noun.means & _PROBLEMS):
        return False
    if not match.is_literal:
        return bool(match.noun) or Lenience.PART not in match.lenience
    is_part = Lenience.PART in match.lenience
    is_exact_part = match.noun and node.role not in PRESSABLE - {Role.TAB, Role.CHECK_BOX}
    return Lenience.OTHER_WORDS not in match.lenience and (not is_part or bool(is_exact_part))


def _is_a_command_about_it(match: Match) -> bool:
    """Whether a control only shares words with a thing, as Stop does with "has stopped"."""
    entry, label = match.entry, match.label
    if match.noun or not (label and isinstance(match.query, Named)) or _is_content(entry):
        return False
    said, shown = (re.findall(r"\w+", text.casefold()) for text in (match.query.name, label.raw))
    return entry.node.role in PRESSABLE and not match.is_literal and said != shown


def _is_a_title_over_problems(match: Match) -> bool:
    """Whether it is a title such as Errors, which is there whether or not there are any."""
    if match.noun and not match.noun.means & _PROBLEMS:
        return False
    found = _PROBLEM_TITLE.fullmatch(match.entry.node.name)
    is_title = found and (found[1] or Sort.HEADER in match.entry.sorts)
    return bool(is_title and (match.noun or not match.is_literal))


def _is_another_record(match: Match) -> bool:
    """Whether it is a row that only resembles the words. A person may go by a part of a name."""
    if not (match.is_barred and match.label and records.is_record(match.entry, match.label)):
        return False
    is_part = match.lenience & ~Lenience.INDIRECT == Lenience.PART
    return match.is_literal and not (is_part and records.is_a_persons_name(match.label.raw))


def _proven(where: Region, reason: str, *, of_popups: bool = False) -> Finding:
    why = why_popups_unknown(where.holder) if of_popups else why_cut(where.holder)
    return unproven(f"none is in view, but {why}") if why else absent(reason)


def _no_such_name(
    finder: Finder, named: Named, where: Region, scope: Entry | None
) -> Finding | None:
    screen = finder.screen
    name = Name(named, screen, strict=True)
    # In "the Overdue badge" the last word is a kind. With no article, "Hex bolt" is a record.
    last = named.name.split()[-1]
    is_record = where.is_records or (named.opens and not last.endswith("s") and screen.having(ROWS))
    is_copied = (name.is_literal and not last.islower()) or "." in last
    if not (is_copied or (is_record and not named.name.islower()) or named.name[:1].isdigit()):
        return None
    # The tree has no grid in it, whether or not "Show grid" is on.
    switches = (e for e in name.candidates() if State.CHECKABLE in e.node.states and not e.row)
    if not scope and name.share_in(label.text for e in switches for label in e.labels) == 1:
        return None
    found = search(where, Value(named.name, Writing.LITERAL), screen.decimal_mark)
    return doubted(found.reason, *found.subjects) if found.truth else found


def _no_such_kind(finder: Finder, named: Named, where: Region) -> Finding:
    noun = NOUNS[named.noun]
    name = Name(named, finder.screen, strict=True) if named.name else None
    if not _would_be_found(finder, name, noun, where):
        return doubted("nothing fits the words, but it may be there under another name")
    what = f"{noun.word} {quoted(named.name.strip(chr(34)))}" if name else noun.word
    is_popup = bool(noun.means & _POPUPS) and not (name and Role.MENU in noun.means)
    found = _proven(where, f"there is no {what}", of_popups=is_popup)
    texts = (e.node.name for e in where.entries if fit(e, noun))
    value = Value(named.name.strip('"'), Writing.LITERAL)
    is_narrow = bool(name) and not where.is_records and any(is_nearly_in(t, value) for t in texts)
    return found._replace(is_narrow=is_narrow)


def _would_be_found(finder: Finder, name: Name | None, noun: Noun, where: Region) -> bool:
    """Whether such an element, if it were there, would have matched."""
    entries = [entry for entry in where.entries if entry.node is not where.holder]
    rivals = [entry for entry in entries if fit(entry, noun) == 1]
    if Sort.WARNING in noun.means or noun.word == "alert":
        # A warning need not call itself one: "Winds may delay sailings".
        notices = (e.node for e in entries if e.node.role in MESSAGES and not e.row)
        if any(_ADVICE.search(node.name) for node in notices):
            return False
        bars = (e.node.text for e in entries if e.node.role is Role.STATUS)
        if any(text.endswith((".", "!")) and not _is_plainly_well(text) for text in bars):
            return False
    if noun.means & _PROBLEMS:
        suspects = [e for e in entries if _may_be_a_problem(e)]
        texts = (label.text for e in entries if e.sorts & MESSAGES for label in e.labels)
        is_worded = name and any(name.share_in([text]) > _MOST_WORDS_SHARED for text in texts)
        return not (suspects or is_worded or (rivals and name and not name.is_literal))
    if not name:
        if noun.word == "page":
            return False
        is_vague = noun.means & (REGIONS | MESSAGES) and Role.STATUS not in noun.means
        lookalikes = [e for e in entries if fit(e, noun) and e.window is not e]
        return not is_vague and not (lookalikes and noun.means & FIELDS | {Role.MENU} & noun.means)
    labels = [label.text for entry in entries for label in entry.labels]
    if noun.means & MESSAGES and where.is_records:
        return False
    if noun.means & MESSAGES:
        texts = (label.text for e in entries if e.sorts & MESSAGES for label in e.labels)
        is_alone = not any(Role.ALERT in e.sorts or e.node.text for e in rivals)
        return not name.share_in(texts) and (name.is_literal or is_alone)
    if noun.means & (REGIONS | COLLECTIONS):
        is_named = all(rival.node.name for rival in rivals)
        return name.is_literal and (
            is_named if Role.TOOLBAR in noun.means else name.share_in(labels) < 1
        )
    # Most toolkits have no headings, and a title may have become the name of what it stands over.
    if noun.word == "page" or Role.HEADING in noun.means:
        return name.is_literal and name.share_in(labels) < 1
    if noun.means & WINDOWS:
        rivals = [rival for rival in rivals if Sort.SECONDARY_WINDOW in rival.sorts or rival.layer]
        if name.words in {("error",), ("warning",)}:
            return not any(map(_may_be_a_problem, rivals))
        inner = (t.text for r in rivals for e in finder.screen.inside(r) for t in e.labels)
        is_titled = all(rival.node.name for rival in rivals)
        return not rivals or (name.is_literal and (is_titled or name.share_in(inner) < 1))
    if name.is_literal:
        return True
    if noun.means & ROWS and any(rival.is_data for rival in rivals):
        return False  # A row need not say that it is unread, or unfinished.
    is_related = name.share_in(label.text for e in entries if fit(e, noun) for label in e.labels)
    return not rivals or (len(name.words) <= 2 and not is_related and all(r.labels for r in rivals))


def _may_be_a_problem(entry: Entry) -> bool:
    """Whether it may report an error in words that are not known."""
    node = entry.node
    if node.role in WINDOWS and entry.layer:
        kinds = {Role.STATIC_TEXT, Role.BUTTON, Role.IMAGE, Role.HEADING}
        is_question = any(child.name.endswith("?") for child in node.children)
        return all(child.role in kinds for child in node.children) and not is_question
    if node.role is Role.ALERT:
        return bool(node.text)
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
