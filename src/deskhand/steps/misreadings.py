"""Keeps a verdict from resting on what may have been misread from pixels.

A claim is judged again on each other tree that the same pixels could mean. If any gives another
answer, the claim is unsure.
"""

import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence

from deskhand.judge.base import UNSURE, JudgeInput, Verdict
from deskhand.judge.local import LocalJudge
from deskhand.steps.overlooked import with_texts
from deskhand.tree.lookalikes import UNREAD_DIGIT, may_be, shape
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, PRESSABLE, TOGGLES, Role
from deskhand.tree.text import mention
from deskhand.tree.titles import may_start_with_titles, with_titles

_KINDS = {
    Role.RADIO_BUTTON: r"radio",
    Role.BUTTON: r"buttons?\b",
    Role.TAB: r"tabs?\b",
    Role.LINK: r"(hyper)?links?\b",
    Role.CHECK_BOX: r"(check|tick) ?box|switch|toggle",
    Role.MENU_ITEM: r"menu",
    Role.COMBO_BOX: r"drop.?down|combo",
    Role.TEXT_FIELD: r"(fields?|box|input|entry)\b",
    Role.SLIDER: r"slider",
    Role.LIST_ITEM: r"(items?|rows?|entries|options?|files?|folders?)\b",
    Role.HEADING: r"(heading|header|title)s?\b",
    Role.ALERT: r"(alert|banner)s?\b",
}
_READ = {State.SEEN, State.NAME_SEEN}
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r"""[^\s"]+""")
_LONE = re.compile(r"[\W_]+|\d\w?|\w\d")
_EDGES = ".,:;!?'()"
_ILLEGIBLE = UNREAD_DIGIT * 3


def as_targets(tree: Tree, words: str) -> Tree | None:
    """The tree with each seen text as something to click: the kind that is named, or a button."""
    role = _kind_named(words)
    kind = role if role in PRESSABLE - TOGGLES | {Role.LIST_ITEM} else Role.BUTTON
    return _recast(tree, kind, has_rows=role is Role.BUTTON)


def _kind_named(words: str) -> Role | None:
    plain = _QUOTED.sub("", words)
    return next(
        (role for role, noun in _KINDS.items() if re.search(rf"(?i)\b(?:{noun})", plain)), None
    )


def _recast(tree: Tree, role: Role | None, *, has_rows: bool) -> Tree | None:
    """A flat button, a tab and a link are all drawn as a text, or as a text in a box.

    With `has_rows`, so they may be where that text stands in a row or a column of others.
    """
    alike = {Role.TAB: Role.BUTTON, Role.MENU_ITEM: Role.BUTTON, Role.LINK: Role.LIST_ITEM}
    kinds = {Role.STATIC_TEXT, role and alike.get(role)}
    kinds |= {Role.TABLE_CELL, Role.LIST_ITEM} if role in PRESSABLE and has_rows else set()
    if not (role and (keys := {n.key for n in tree.having(State.SEEN) if n.role in kinds})):
        return None
    return Tree(tree.root.mapped(lambda n: n._replace(role=role) if n.key in keys else n))


async def checked(
    verdict: Verdict,
    claim: str,
    judged: JudgeInput,
    whole: Collection[str] = (),
    overlooked: Callable[[], Awaitable[Sequence[Node]]] | None = None,
) -> Verdict:
    """The verdict, or an unsure one if the pixels could mean another.

    A text area may have been scrolled past some of its text, unless its key is in `whole`.
    `overlooked` gives the texts that the tree may lack. It is slow, and is asked last.
    """
    if verdict.truth is not None and any(node.states & _READ for node in judged.tree.nodes):
        verdict = await _unless_misread(verdict, claim, judged, whole)
    is_by_absence = verdict.truth is not None and verdict.rests_on_absence
    if is_by_absence and overlooked and (texts := await overlooked()):
        others = _fuller_trees(judged.tree, claim, verdict, texts)
        return await _unless_another(verdict, claim, judged, others)
    return verdict


async def _unless_misread(
    verdict: Verdict, claim: str, judged: JudgeInput, whole: Collection[str]
) -> Verdict:
    tree = judged.tree
    for node in (*verdict.subjects, *verdict.shown):
        is_all = node.role not in COLLECTIONS | {Role.TEXT_AREA}
        if is_all and node.doubts and State.SECRET not in node.states:
            return Verdict(UNSURE, f"{mention(node)} may be misread", is_final=True)
        if is_all and not node.children and {State.SEEN, State.CLIPPED} <= node.states:
            return Verdict(UNSURE, f"{mention(node)} may hold more than it shows", is_final=True)
    lone = (text for text in _QUOTED.findall(claim) if _LONE.fullmatch(text[1:-1]))
    if verdict.rests_on_absence and tree.having(State.SEEN) and (text := next(lone, None)):
        return Verdict(UNSURE, f"{text} may have been taken for an icon", is_final=True)
    return await _unless_another(verdict, claim, judged, _other_trees(tree, claim, verdict, whole))


def _fuller_trees(
    tree: Tree, claim: str, verdict: Verdict, texts: Sequence[Node]
) -> Iterator[tuple[Tree, str]]:
    reason = "such words may be drawn where no element has them"
    if any(text.role is Role.STATIC_TEXT and not text.name for text in texts):
        reason = "such words may be drawn in an image or on an element, which only sight can read"
    # A claim that fails says best what was there instead.
    reason = reason if verdict.truth else f"{verdict.reason}, but {reason}"
    fuller = with_texts(tree, texts, claim, verdict.subjects)
    yield fuller, reason
    yield Tree(_as_claimed(fuller, claim)), reason


async def _unless_another(
    verdict: Verdict, claim: str, judged: JudgeInput, others: Iterable[tuple[Tree, str]]
) -> Verdict:
    """The verdict, unless another tree answers otherwise. Each has the reason to give then."""
    judge = LocalJudge()
    first = None
    for other, reason in others:
        first = first or (await judge.claims(judged, [claim]))[0]
        (again,) = await judge.claims(JudgeInput(other, judged.title, judged.url), [claim])
        if again.truth != first.truth:
            return Verdict(UNSURE, reason, is_final=True)
    return verdict


def _other_trees(
    tree: Tree, claim: str, verdict: Verdict, whole: Collection[str]
) -> Iterator[tuple[Tree, str]]:
    if (other := _as_claimed(tree, claim)) != tree.root:
        yield Tree(other), "a text that is drawn is too like the claim's to be told from it"
    if (other := _rewritten(tree, lambda w, n: _ILLEGIBLE if w in n.doubts else w)) != tree.root:
        yield Tree(other), "it rests on a text that may be misread"
    more = " ".join(("", *_literals_of(claim), *_claimed_words(claim)))
    cut = {node.key for node in verdict.subjects if _may_hold_more(node) and node.key not in whole}
    if verdict.truth and cut:
        other = tree.root.mapped(
            lambda n: n._replace(value=f"{n.value}{more}") if n.key in cut else n
        )
        yield Tree(other), "the text area may hold more than it shows, unless its caret is seen"
    if (other := tree.root.mapped(_with_possible_titles)) != tree.root:
        yield Tree(other), "the first row of a table may be its titles"
    if verdict.rests_on_absence or not verdict.truth:
        if kinds := _recast(tree, _kind_named(claim), has_rows=True):
            yield kinds, "a text that is drawn plainly may be one more element of that kind"


def _as_claimed(tree: Tree, claim: str) -> Node:
    """The tree with each word that may be a misreading of the claim's put right."""
    spelt: list[str] = _WORD.findall(claim)
    wanted, literals = _claimed_words(claim), _literals_of(claim)
    known = {word.casefold() for node in tree.nodes for word in _words_of(node)}
    # A word of the claim that is on the screen as it stands is no misreading's cause.
    missing = [
        w for w in wanted if w.casefold() not in known or any(w in t.split() for t in literals)
    ]

    def as_claimed(word: str, node: Node) -> str:
        core = word.strip(_EDGES)
        is_doubted = word in node.doubts
        if is_doubted and (twin := next((w for w in spelt if shape(w) == shape(word)), None)):
            return twin
        near = (w for w in missing if core not in wanted and may_be(core, w, is_doubted=is_doubted))
        return word.replace(core, next(near, core)) if core else word

    def respaced(text: str) -> str:
        bare = shape(text).replace(" ", "")
        if alike := next((t for t in literals if shape(t).replace(" ", "") == bare), None):
            return alike
        # A sign or a short number that stands alone may have been taken for an icon.
        cores = ((t, " ".join(w for w in t.split() if not _LONE.fullmatch(w))) for t in literals)
        lost = next(((c, t) for t, c in cores if c != t and c in text and t not in text), None)
        return text.replace(*lost) if lost and lost[0] else text

    return _rewritten(tree, as_claimed, respaced)


def _claimed_words(claim: str) -> list[str]:
    return [word for found in _WORD.findall(claim) if (word := found.strip(_EDGES))]


def _literals_of(claim: str) -> list[str]:
    return [text[1:-1] for text in _QUOTED.findall(claim) if len(text) > 2]


def _with_possible_titles(node: Node) -> Node:
    is_seen_table = node.role is Role.TABLE and State.SEEN in node.states
    return with_titles(node) if is_seen_table and may_start_with_titles(node) else node


def _may_hold_more(node: Node) -> bool:
    """A terminal is marked by itself, once lines may have left its screen."""
    return node.role is Role.TEXT_AREA and node.states & {State.SEEN, State.TERMINAL} == {
        State.SEEN
    }


def _words_of(node: Node) -> list[str]:
    return [word.strip(_EDGES) for word in f"{node.name} {node.value or ''}".split()]


def _rewritten(
    tree: Tree, word_for: Callable[[str, Node], str], text_for: Callable[[str], str] = str
) -> Node:
    def rewrite(node: Node) -> Node:
        def text(old: str) -> str:
            return text_for(re.sub(r"\S+", lambda word: word_for(word[0], node), old))

        if not node.states & _READ:
            return node
        return node._replace(name=text(node.name), value=node.value and text(node.value))

    return tree.root.mapped(rewrite)
