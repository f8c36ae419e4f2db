"""Tells whether a thing may be on the screen, and be listed as another kind or not at all.

A page can make any control out of plain boxes, and a toolkit lists a link as its label.
"""

from deskhand.judge.local.evaluation import messages
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.naming import fit
from deskhand.judge.local.evaluation.searching import Region
from deskhand.judge.local.evaluation.texts import text_of
from deskhand.judge.local.nouns import MESSAGES, PROBLEMS, Noun, Sort
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import CONTROLS, PRESSABLE, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.text import mention

_BUTTON_SIGNS = frozenset("×✕✖⨯☰⋮⋯")


def why_unlisted(noun: Noun, where: Region, *, is_quoted: bool) -> str:
    """Why a thing of a kind may be drawn with no words, and so be in no tree. Empty if none may."""
    if (Role.IMAGE in noun.means or noun.word == "check mark") and not is_quoted:
        return "a picture need not be listed; quote its name, if it has one"
    if noun.means & (PROBLEMS | {Role.ALERT}) and not is_quoted:
        is_only_errors = Sort.WARNING not in noun.means and noun.word != "alert"
        signs = {State.ERROR_SIGN} | (set() if is_only_errors else {State.WARNING_SIGN})
        if signed := next((e.node for e in where.entries if e.node.states & signs), None):
            return f"a sign that may mean one is drawn in {mention(signed)}"
    holders = (holder for entry in where.entries[:1] for holder in entry.lineage())
    nodes = (entry.node for entry in (*holders, *where.entries))
    if Role.BUTTON in noun.means and any(State.HAS_ICONS in node.states for node in nodes):
        return "an icon with no words is drawn, which may be that button"
    return ""


def may_have_any(noun: Noun, entries: list[Entry]) -> bool:
    """Whether some entries may have one of a kind among them, of any name."""
    roles = {entry.node.role for entry in entries}
    is_page = any(entry.is_in_page for entry in entries)
    if noun.means & MESSAGES:
        is_footer = noun.word == "footer" and Role.STATIC_TEXT in roles
        return is_footer or any(map(messages.may_be_a_message, entries))
    if noun.word == "spinner":
        has_one = any(State.SPINNER in entry.node.states for entry in entries)
        return has_one or is_page or Role.PROGRESS_BAR in roles
    # Outside a page, a heading and a link are plain texts.
    if Role.HEADING in noun.means or noun.means == {Role.LINK}:
        return Role.STATIC_TEXT in roles and not (is_page and Role.HEADING in noun.means)
    return False


def may_have_a_plain_one(noun: Noun, entries: list[Entry], *, is_records: bool) -> bool:
    """Whether something among some entries may be what a bare noun means."""
    if noun.means & MESSAGES or Role.HEADING in noun.means:
        return False
    if any(fit(entry, noun) and entry.window is not entry for entry in entries):
        return True
    # A dialog shows by what it covers, and no page makes a field to type in out of boxes.
    is_provable = Role.DIALOG in noun.means and noun.word not in {"popup", "pop up"}
    is_provable |= bool(noun.means & TEXT_ENTRIES)
    is_provable |= is_records and bool(noun.means & ROWS)
    return not is_provable and any(entry.is_in_page for entry in entries)


def may_have_one_called(name: Name, noun: Noun, entries: list[Entry]) -> bool:
    """Whether something with that name may be of that kind, or a button with no name may be it."""
    if Role.BUTTON in noun.means and any(map(_is_a_wordless_button, entries)):
        return True
    for entry in (entry for entry in entries if _may_pass_for(entry, noun)):
        if name.share_in([text := text_of(entry.node.name)]) == 1:
            # A link may be a part of a sentence.
            if noun.means == {Role.LINK} or not name.left_over(text, name.cover(text)):
                return True
    return False


def _is_a_wordless_button(entry: Entry) -> bool:
    node = entry.node
    is_pressed = node.role is Role.BUTTON or (node.role is Role.IMAGE and Verb.PRESS in node.can)
    is_pressed |= node.role is Role.STATIC_TEXT and node.name in _BUTTON_SIGNS
    if node.role is Role.STATIC_TEXT and State.SEEN in node.states and len(node.name) == 1:
        return not node.name.isdigit()  # Many an icon is read as a letter.
    has_words = any(map(str.isalnum, node.name + node.description))
    return is_pressed and not (has_words or node.children)


def _may_pass_for(entry: Entry, noun: Noun) -> bool:
    """Whether an element may be a control's caption, a dialog's title or a menu's opener."""
    role = entry.node.role
    if entry.is_in_page and Role.DIALOG in noun.means:
        return role in {Role.STATIC_TEXT, Role.HEADING}
    if entry.is_in_page and Role.MENU in noun.means:
        return role in PRESSABLE | {Role.STATIC_TEXT}
    return role is Role.STATIC_TEXT and bool(noun.means & CONTROLS)
