"""Claims about what the app is doing, which the screen answers under other words."""

import re
from collections.abc import Iterator

from deskhand.judge.local import states
from deskhand.judge.local.finding import Finder, in_front, leaders
from deskhand.judge.local.matching import Query
from deskhand.judge.local.messages import reported
from deskhand.judge.local.naming import ARTICLE
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.states import Conclusion, named
from deskhand.judge.local.texts import text_of
from deskhand.judge.local.values import Manner, Said, compare
from deskhand.judge.local.words import GLUE, Tokens, after, before, listed, spoken, without
from deskhand.tree.nodes import State
from deskhand.tree.roles import CONTROLS, TOGGLES, Role
from deskhand.tree.text import mention

_PERSON = "(?:the )?(?:user|person|you|i|we|one)"
_HIDING = re.compile(r"\b(?:hid(?:e|es|den|ing)|invisible)\b", re.IGNORECASE)
_DENYING = re.compile(r"\b(?:not|never|no|disable[sd]?|off)\b|n['’]t\b", re.IGNORECASE)
_SHOWING = listed("show shows shown showing display displays displayed visible hide hides hidden")
_PADDING = GLUE | listed(
    "i been will would being set turned switched enabled disabled on off not never no"
)
_PADDING |= listed("active used currently now get gets has have app search searches searching mode")
_PADDING |= listed("text aligned option setting feature")
_SETTINGS = TOGGLES | {Sort.TOGGLE_BUTTON}
_FRACTIONS = {"half": "50%", "halfway": "50%", "complete": "100%", "full": "100%", "done": "100%"}


class Idioms:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._screen = finder.screen

    def findings(self, tokens: Tokens) -> Iterator[Conclusion | None]:
        rules = (self._possible, self._unsaved, self._paged, self._filled, self._in_mode)
        return (rule(tokens) for rule in (*rules, self._asking, self._set, self._announced))

    def _possible(self, tokens: Tokens) -> Conclusion | None:
        """ "There is nothing to undo", "the user can go back", "the order cannot be placed"."""
        can = "(?:can|cannot|ca|is (?:not )?able to)(?: not)?"
        action = after(
            f"there is (?:nothing|something) to|{_PERSON} {can}|it is (?:not )?possible to", tokens
        )
        if not action and re.search(f" {can} be ", spoken(tokens)):
            action = tuple(t for t in tokens if t.word not in {"can", "cannot", "ca", "not", "be"})
        action = action or before("is (?:not )?possible", tokens)
        if not action:
            return None
        is_denied = bool({"nothing", "not", "cannot"} & {token.word for token in tokens})
        entry = self._doing(without("click|press|use", action), CONTROLS - {Role.CHECK_BOX})
        finding = entry and states.disabled(entry)
        return finding.negated(not is_denied) if finding else None

    def _unsaved(self, tokens: Tokens) -> Conclusion | None:
        """Editors mark a changed document with an asterisk or a dot, or enable Save only then."""
        said = re.fullmatch(
            r"(?:there|(?:the )?(?:document|file|editor|text)) (?:has been|is|are|has|have|does)"
            r"( not| no)?(?: have| been)?(?: any)? (unsaved(?: changes| edits)?|modified|saved) ",
            spoken(tokens),
        )
        if not said:
            return None
        is_denied = bool(said[1]) != (said[2] == "saved")
        titles = [e.node for e in self._screen.root.children if e.node.role is Role.WINDOW]
        if marked := [node for node in titles if re.search(r"^[*•]|\*(?: |$)", node.name)]:
            return Conclusion(not is_denied, f"{mention(marked[0])} is marked", (named(marked[0]),))
        saves = [entry for entry in self._screen.entries if entry.node.name == "Save"]
        if len(saves) == 1 and State.DISABLED in saves[0].node.states:
            return (finding := states.disabled(saves[0])) and finding.negated(not is_denied)
        return None

    def _paged(self, tokens: Tokens) -> Conclusion | None:
        said = re.search(
            r"(?:is|are|'re|am) (not )?(?:on |at |showing )?"
            r"(?:the (first|last) page|page (\d+)) (?:of \D+)?$",
            spoken(tokens),
        )
        for entry in self._screen.mentioning({"pag"}) if said else ():
            if said and (shown := re.search(r"(?i)\bpage (\d+) (?:of|/) (\d+)", entry.node.name)):
                wanted = said[3] or ("1" if said[2] == "first" else shown[2])
                finding = Conclusion(
                    shown[1] == wanted, f"it says {shown[0]}", (named(entry.node),)
                )
                return finding.negated(bool(said[1]))
        return None

    def _filled(self, tokens: Tokens) -> Conclusion | None:
        said = re.search(
            r" is (?:(half|halfway|\d+ %)(?: full| done| complete| way)?|(complete|full|done)) $",
            spoken(tokens),
        )
        subject = said and tokens[: -said[0].count(" ") + 1]
        match = self._finder.one(subject) if subject else None
        if not (said and match and match.entry.node.role is Role.PROGRESS_BAR):
            return None
        share = _FRACTIONS.get(said[1] or said[2]) or said[1]
        return compare(match.entry, Said(share, is_quoted=False, is_literal=True), Manner.EQUALS)

    def _in_mode(self, tokens: Tokens) -> Conclusion | None:
        """ "The calculator is in basic mode": a choice of that name is made, or is on display."""
        said = re.search(r" (?:is|are) (not )?in ((?:\w+ ){1,2})(?:mode|view) $", spoken(tokens))
        if not said:
            return None
        name = tokens[-said[2].count(" ") - 1 : -1]
        match = self._finder.one(tokens[-len(name) - 1 :]) or self._finder.one(name)
        finding = (
            match
            and match.score > 0.75
            and states.is_toggle(match.entry)
            and states.checked(match.entry)
        )
        if finding:
            return finding.negated(bool(said[1]))
        choosers = [
            entry
            for entry in self._screen.mentioning({"mode"})
            if entry.node.role is Role.COMBO_BOX
            or (entry.node.role is Role.BUTTON and "mode" not in entry.node.name.lower())
        ]
        if len(choosers) != 1:
            return None
        value = Said(said[2].strip(), is_quoted=False, is_literal=True)
        return compare(choosers[0], value, Manner.SHOWS).negated(bool(said[1]))

    def _asking(self, tokens: Tokens) -> Conclusion | None:
        """Only a yes: a dialog that has none of the words may still be asking that."""
        topic = after(
            r"(?:\w+ ){1,3}(?:is asking|asks|is prompting|prompts)(?: (?:me|us|the user))?", tokens
        )
        skipped = GLUE | listed("where whether if what about confirm confirmation file want")
        words = tuple(token for token in topic or () if token.word not in skipped)
        for dialog in self._screen.having(frozenset({Role.DIALOG, Role.ALERT})) if words else ():
            texts = [dialog, *(e for e in dialog.children if e.node.role is Role.STATIC_TEXT)]
            if Query(words, self._screen).share_in(text_of(e.node.name) for e in texts) == 1:
                facts = tuple(named(entry.node) for entry in texts)
                return Conclusion(True, f"{mention(dialog.node)} is open", facts)
        return None

    def _announced(self, tokens: Tokens) -> Conclusion | None:
        """ "The file was saved" is true where a message says so. Where none does, who knows?"""
        if (
            not re.search(r" (?:was|were|been|could not|failed) ", spoken(tokens))
            or len(tokens) < 3
        ):
            return None
        sentences = [e for e in self._screen.entries if _is_announcement(e)]
        return reported(sentences, tokens, self._screen)

    def _set(self, tokens: Tokens) -> Conclusion | None:
        """ "Line numbers are shown" is answered by the check box "Show line numbers"."""
        if any(token.is_quoted for token in tokens) or len(tokens) > 12:
            return None
        words = tuple(token for token in tokens if token.word not in _PADDING)
        core = tuple(token for token in words if token.word not in _SHOWING)
        entry = self._doing(core, _SETTINGS, strictly=True)
        finding = entry and states.checked(entry)
        if not (entry and finding):
            return None
        if entry.node.role is Role.BUTTON and tokens[-1].word in {"enabled", "disabled"}:
            return None  # Of a toggle button, that may or may not be about its being pressed.
        is_about_showing = bool(_SHOWING.intersection(text_of(entry.node.name).words))
        if is_about_showing != (core != words):
            return None
        return finding.negated(_is_negative(spoken(tokens)) != _is_negative(entry.node.name))

    def _doing(
        self, tokens: Tokens, roles: frozenset[str], *, strictly: bool = False
    ) -> Entry | None:
        """The one control whose name says all of this."""
        if not tokens:
            return None
        query = Query(without(ARTICLE, tokens), self._screen, is_purpose=not strictly)
        matches = [query.match(e, None) for e in query.candidates() if e.sorts & roles]
        if strictly:
            matches = [m for m in matches if query.share_in([text_of(m.entry.node.name)]) == 1]
            matches = [m for m in matches if _says_little_else(query, m.entry)]
        best = in_front(leaders(sorted(matches, key=lambda match: -match.score)))
        return best[0].entry if len(best) == 1 and (strictly or not best[0].barred) else None


def _is_announcement(entry: Entry) -> bool:
    """Unlike a caption such as "Delete file", which only offers to."""
    is_past = re.search(r"(?i)\b(?:\w+ed|sent|could)\b", entry.node.name)
    return bool(is_past) and (
        entry.node.name.endswith((".", "!"))
        or any(holder.node.role in {Role.ALERT, Role.STATUS} for holder in entry.lineage())
    )


def _says_little_else(query: Query, entry: Entry) -> bool:
    text = text_of(entry.node.name)
    left = text.content & ~query.cover(text).found
    others = [w for i, w in enumerate(text.words) if left >> i & 1 and w not in _SHOWING | _PADDING]
    return len(others) * 2 < query.content.bit_count()


def _is_negative(text: str) -> bool:
    return (len(_HIDING.findall(text)) + len(_DENYING.findall(text))) % 2 == 1
