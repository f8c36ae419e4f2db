"""Turns clicks, drags and the wheel into steps."""

import math
import re

from deskhand.drivers.base import Button
from deskhand.drivers.witness import Notch, Spot
from deskhand.engine.aiming import aim as centre_of
from deskhand.judge.base import Kind
from deskhand.judge.position_words import begins_with_ordinal
from deskhand.record.aiming import Aim, aim
from deskhand.record.gestures import Click
from deskhand.record.hits import TARGETS, element_at, holder, is_on_popup
from deskhand.record.notebook import Notebook, Opener
from deskhand.record.phrases import described, target
from deskhand.record.script import Gap, Line
from deskhand.record.sights import Timeline
from deskhand.steps.step import Step, menu_path
from deskhand.tree.diff import changes, has_scrolled
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, PRESSABLE, ROWS, TOGGLES, WINDOWS, Role
from deskhand.tree.shapes import open_entries

_VIEWS = COLLECTIONS | WINDOWS | {Role.TEXT_AREA, Role.WEB_AREA}
_TRAILER = re.compile(r"(\.{3}|…)?\s*(\t.*)?$")
# Anything taller that shows nothing inside it is a canvas, where the very spot matters.
_TALLEST_ICON = 128
_TOO_SOON = "before the app could be read; do it again a little slower"


def pointed(kind: str, wanted: Kind, found: Aim, what: str = "a click") -> Line:
    if words := target(found.sight.tree, found.node, wanted):
        return Step(kind, (words,))
    if found.node.role in TARGETS:
        return Gap(f"{what} on {described(found.node)}, which no words single out")
    return _on_nothing(what, found.node)


class Pointing:
    def __init__(self, timeline: Timeline, notebook: Notebook) -> None:
        self._timeline = timeline
        self._notebook = notebook
        self._toggled: dict[str, tuple[float, bool]] = {}
        self.shifted = -math.inf
        """When a gesture last may have moved things."""

    def aim(self, spot: Spot, released: float) -> Aim | None:
        return aim(self._timeline, spot, self.shifted, released)

    def is_dismissal(self, click: Click, found: Aim | None) -> bool:
        """A click beside an open menu only closes it, unless that is a page's."""
        sight = self._timeline.before(click.spot.at)
        tree, book = sight.tree, self._notebook
        if (found and self._is_entry(found)) or is_on_popup(sight, click.spot):
            return False
        if not (open_entries(tree) and self._timeline.shows(sight, self.shifted)):
            return False
        was_opened, book.openers = bool(book.openers), []
        node = found and found.node
        if node and node.role is Role.MENU_ITEM and State.EXPANDED not in node.states:
            return False
        if (node and holder(tree, node, Role.WEB_AREA)) or not any(w.popup for w in sight.windows):
            return False
        if not was_opened:
            book.close_menu()
        return True

    def click(self, click: Click, found: Aim | None) -> None:
        book = self._notebook
        what = {Button.RIGHT: "a right click"}.get(click.button or Button.LEFT, "a click")
        if not found or self._missed_the_menu(found):
            book.openers = []
            book.write(Gap(f"{what} that came {_TOO_SOON}"))
        elif click.modifiers or click.button not in {Button.LEFT, Button.RIGHT}:
            how = "+".join(click.modifiers) + " held" if click.modifiers else "another button"
            book.write(
                Gap(f"a click with {how} on {described(found.node)}; specs have no such step")
            )
        elif click.is_drag and not self._is_one_click(click, found):
            self._drag(click, found)
        elif self._is_entry(found) or found.node.role is Role.MENU_ITEM:
            self._entry(click, found)
        elif click.button is Button.RIGHT:
            self._write(self._exactly("rightclick", Kind.HOVER, found, what), found)
        else:
            self._left(click, found)

    def toggle(self, found: Aim, at: float) -> None:
        node = found.node
        when, was = self._toggled.get(node.key, (-math.inf, False))
        if self._timeline.shows(found.sight, when):
            was = State.CHECKED in node.states
        on = node.role is Role.RADIO_BUTTON or not was
        self._toggled[node.key] = at, on
        self._write(pointed("check" if on else "uncheck", Kind.CHECK, found), found)

    def scroll(self, notch: Notch, found: Aim | None) -> None:
        book = self._notebook
        sight = found.sight if found else self._timeline.before(notch.spot.at)
        node = found.node if found else element_at(sight, notch.spot)
        if not node or book.openers:
            return
        view = _view(sight.tree, node)
        words = None if notch.modifiers else target(sight.tree, view, Kind.SCROLL)
        if words:
            book.scroll(view, Step("scroll", (words,), notch.direction))
        else:
            held = "".join(f"{modifier}+" for modifier in notch.modifiers)
            book.scroll(view, Gap(f"{held}scrolling in {described(view)}"))

    def _left(self, click: Click, found: Aim) -> None:
        node, book = found.node, self._notebook
        if State.DISABLED in node.states and not self._had_an_effect(click, found):
            book.write(Gap(f"a click on {described(node)}, which was disabled"))
        elif node.role is Role.COMBO_BOX:
            self._open(found, target(found.sight.tree, node, Kind.SELECT))
        elif node.role in TOGGLES and State.MIXED not in node.states:
            for _ in range(click.times):
                self.toggle(found, click.end.at)
        elif node.role is Role.BUTTON and click.times == 1 and self._opened_a_menu(click, found):
            self._open(found, None)
        elif node.role in PRESSABLE:
            for _ in range(click.times):
                self._write(pointed("click", Kind.CLICK, found), found)
        else:
            kind, what = ("dblclick", "a double click") if click.times > 1 else ("click", "a click")
            self._write(self._exactly(kind, Kind.CLICK, found, what), found)

    def _exactly(self, kind: str, wanted: Kind, found: Aim, what: str) -> Line:
        """A step clicks an element's middle, which in a wide one may be something else."""
        node, sight = found
        if node.role not in TARGETS and node.bounds:
            top = next(
                top for top in sight.tree.lineage(node) if sight.tree.parent(top) is sight.tree.root
            )
            middle = element_at(sight, Spot(0, centre_of(node), top.window))
            is_opaque = _is_canvas(node) or node.role in WINDOWS
            if middle is not node or is_opaque:
                return _on_nothing(what, node)
        return pointed(kind, wanted, found, what)

    def _write(self, line: Line, found: Aim) -> None:
        if isinstance(line, Step):
            self.reached(found, line.targets[0])
        self._notebook.write(line)

    def reached(self, found: Aim, words: str) -> None:
        """An element that has a name is found wherever its view is scrolled to."""
        lineage = list(found.sight.tree.lineage(found.node))
        if not begins_with_ordinal(words) and not any(State.CLIPPED in n.states for n in lineage):
            self._notebook.forget_scrolls({node.key for node in lineage[1:]})

    def _open(self, found: Aim, words: str | None) -> None:
        book, again = self._notebook, [o.node.key for o in self._notebook.openers[:1]]
        book.openers = []
        if again != [found.node.key]:
            book.openers.append(Opener(found.node, pointed("click", Kind.CLICK, found), words))

    def _entry(self, click: Click, found: Aim) -> None:
        (node, sight), book = found, self._notebook
        tree = sight.tree
        combo = next((o for o in book.openers if o.node.role is Role.COMBO_BOX), None)
        if combo or (box := holder(tree, node, Role.COMBO_BOX)):
            words = combo.words if combo else box and target(tree, box, Kind.SELECT)
            if words and node.role in TARGETS and node.text:
                book.openers = []
                book.write(Step("select", (words,), node.text))
            elif node.role in TARGETS:
                book.write(pointed("click", Kind.CLICK, found))
            return
        if node.role not in TARGETS or State.DISABLED in node.states:
            return
        chain = [n for n in tree.lineage(node) if n.role is Role.MENU_ITEM or n is node][::-1]
        parent = tree.parent(chain[0])
        is_in_bar = bool(parent and parent.role is Role.MENU_BAR)
        # A submenu may take the place of its menu, and so be no part of it in the tree.
        earlier = [
            opener
            for opener in book.openers
            if not is_in_bar and (opener.node.role is Role.BUTTON or not sight.find(opener.node))
        ]
        if State.EXPANDABLE in node.states:
            opened = (Opener(n, pointed("click", Kind.CLICK, Aim(n, sight))) for n in chain)
            book.openers = [*earlier, *opened]
            return
        path = [_TRAILER.sub("", n.name, count=1) for n in (*(o.node for o in earlier), *chain)]
        siblings = (tree.parent(node) or node).children
        is_alone = sum(other.name == node.name for other in siblings) <= 1
        if is_alone and all(path) and menu_path(" > ".join(path)) == path:
            book.openers = []
            if path[0] == "Edit" and book.focused and sight.find(book.focused.node):
                book.take_focus()
            book.write(Step("menu", value=" > ".join(path)))
        else:
            above = (Opener(n, pointed("click", Kind.CLICK, Aim(n, sight))) for n in chain[:-1])
            book.openers = [*earlier, *above]
            book.write(pointed("click", Kind.CLICK, found))

    def _drag(self, click: Click, source: Aim) -> None:
        tree, book = source.sight.tree, self._notebook
        end = self._timeline.before(click.end.at)
        if is_on_popup(end, click.end):
            # A menu can be opened by the press, and chosen from by the release.
            self.click(click._replace(end=click.spot), source)
            self.shifted = click.spot.at
            return self.click(Click(click.end, click.end), self.aim(click.end, click.end.at))
        after = self._timeline.after(click.end.at) or end
        old, new = source.sight.window(click.spot.window), after.window(click.spot.window)
        if old and new and old.bounds != new.bounds:
            return None
        goal = element_at(source.sight, click.end._replace(window=None))
        view = _view(tree, source.node)
        if view.bounds and _is_on_scroll_bar(click, view) and has_scrolled(tree, after.tree):
            return book.scroll(view, Gap(f"a drag of the scroll bar of {described(view)}"))
        ends = [n and target(tree, n, Kind.HOVER) for n in (source.node, goal)]
        movable = source.node.role in TARGETS or _is_small(source.node)
        if click.button is Button.LEFT and movable and goal and goal is not source.node:
            if ends[0] and ends[1] and goal.role not in WINDOWS and not _is_canvas(goal):
                return book.write(Step("drag", (ends[0], ends[1])))
        return book.write(Gap(f"a drag from {described(source.node)} to a place with no name"))

    def _is_one_click(self, click: Click, found: Aim) -> bool:
        """A quick hand moves on before the button is up."""
        box = found.node.bounds
        is_control = found.node.role in PRESSABLE | ROWS | {Role.COMBO_BOX}
        on_popup = click.end.window != click.spot.window
        return bool(is_control and box and box.holds(click.end.point) and not on_popup)

    def _is_entry(self, found: Aim) -> bool:
        tree = found.sight.tree
        entries = {entry.key for entry in open_entries(tree)}
        return any(n.key in entries or n.role is Role.MENU for n in tree.lineage(found.node))

    def _missed_the_menu(self, found: Aim) -> bool:
        openers, sight = self._notebook.openers, found.sight
        if found.node.role in {Role.MENU, Role.LIST} and (openers or self._is_entry(found)):
            return not self._timeline.shows(sight, self.shifted)
        is_unread = not open_entries(sight.tree) and not self._timeline.shows(sight, self.shifted)
        return bool(openers) and is_unread and found.node.role is not Role.MENU_ITEM

    def _opened_a_menu(self, click: Click, found: Aim) -> bool:
        sights = self._timeline.since(click.spot.at)
        return not open_entries(found.sight.tree) and any(open_entries(s.tree) for s in sights)

    def _had_an_effect(self, click: Click, found: Aim) -> bool:
        """The reading may be from just before the button was enabled."""
        after = self._timeline.after(click.end.at)
        return bool(after and changes(found.sight.tree, after.tree))


def _is_small(node: Node) -> bool:
    return bool(node.bounds and node.bounds.height <= _TALLEST_ICON)


def _is_canvas(node: Node) -> bool:
    is_sheet = node.role is Role.TABLE and State.SHEET in node.states
    return is_sheet or not (node.children or node.role in TARGETS | COLLECTIONS or _is_small(node))


def _on_nothing(what: str, node: Node) -> Gap:
    return Gap(f"{what} on a part of {described(node)} that the app gives no name")


def _view(tree: Tree, node: Node) -> Node:
    lineage = list(tree.lineage(node))
    moving = (n for n in lineage if n.rows or n.outside or State.SCROLLABLE in n.states)
    return next(moving, None) or next((n for n in lineage if n.role in _VIEWS), node)


def _is_on_scroll_bar(click: Click, view: Node) -> bool:
    assert view.bounds
    return not view.bounds.grown(0, -20, 0, -20).holds(click.spot.point)
