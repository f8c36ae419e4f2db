"""Collects the texts by which a person could call an element."""

import re

from deskhand.judge.local.evaluation.captions import (
    apparent_use,
    caption_beside,
    stated_values,
    title_above,
)
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.sorts import ANNOUNCERS
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT, bare_name
from deskhand.judge.local.lexicon import FAILURE, WARNING, pictured
from deskhand.judge.local.nouns import Sort
from deskhand.tree.nodes import State
from deskhand.tree.roles import CONTROLS, FIELDS, ROWS, TOGGLES, WINDOWS, Role

_ARROWS = " <>‹›«»←→▾▼▸"
_ASIDE = re.compile(r"\s*[(\[].*[)\]]$")
_MONEY = re.compile(r"[$€£¥] ?\d[\d.,]*|\d[\d.,]*\s?€")
_FONT = re.compile(r"\b(?:Sans|Serif|Mono|Monospace)\b|\w (?:Regular|Book)\b")
_TONES = {"error": FAILURE, "warning": WARNING, "confirmation": re.compile(r"\?$")}
_CAPTIONED = FIELDS | TOGGLES | {Role.PROGRESS_BAR}
_NAMED_BY_TEXT = {Role.ALERT, Role.STATUS, Role.DIALOG, Role.TOOLTIP}
_NOT_CONTENT = CONTROLS - {Role.LINK}
_OWN = {Source.NAME, Source.PLACEHOLDER, Source.TOOLTIP}
_SORT_MARKS = " ▲▼△▽↑↓⇅↕⬆⬇▴▾"


def add_labels(entries: list[Entry], entry: Entry) -> None:
    node, parent = entry.node, entry.parent
    role, name = node.role, node.name[:LONGEST_TEXT]
    if parent and parent.node.role is Role.COMBO_BOX and role in FIELDS:
        entry.labels += [label for label in parent.labels if label.source in _OWN]
    if role is not Role.TAB_GROUP or all(name != tab.name for tab in node.children):
        entry.label(
            name.strip(_SORT_MARKS) or name if Sort.HEADER in entry.sorts else name, Source.NAME
        )
    if name:
        _label_by_name(entry, name)
    if role in _CAPTIONED:
        _label_by_surroundings(entries, entry)
    entry.label(node.placeholder, Source.PLACEHOLDER)
    if node.description and State.SHEET not in node.states:
        entry.label(bare_name(node.description), Source.TOOLTIP)
    if node.value and State.SECRET not in node.states and role is not Role.TEXT_AREA:
        entry.label(node.value, Source.CHOICE if role is Role.COMBO_BOX else Source.VALUE)
    if entry.header:
        entry.label(entry.header.node.name.strip(_SORT_MARKS), Source.COLUMN)
    if role in ROWS and Sort.HEADER_ROW not in entry.sorts:
        for inner in entries[entry.index + 1 : min(entry.index + 40, entry.stop)]:
            is_control = inner.node.role in _NOT_CONTENT or inner.children
            if not is_control and inner.row is entry:
                entry.label(inner.node.name, Source.CELL)
    elif role in _NAMED_BY_TEXT:
        texts = [child for child in node.children if child.role in ANNOUNCERS]
        for text in texts[:3]:
            entry.label(text.name, Source.HINT)
        for word, sign in _TONES.items() if role in WINDOWS else ():
            entry.label(
                word if any(sign.search(t.name[:LONGEST_TEXT]) for t in texts) else "",
                Source.TONE,
            )


def _label_by_name(entry: Entry, name: str) -> None:
    if name[-1] in ")]" or "+" in name:
        if (bare := bare_name(name)) != name:
            entry.label(bare, Source.NAME)
        elif (short := _ASIDE.sub("", name)) != name:
            entry.label(short, Source.NAME_PART)
    if entry.node.role is Role.BUTTON and (bare := name.strip(_ARROWS)) != name:
        entry.label(bare if bare[:1].isalpha() else "", Source.NAME)
    if entry.node.role in WINDOWS:
        for part in re.split(r" [-–—] ", name) if " " in name else ():
            entry.label(part if part != name else "", Source.NAME_PART)
    elif not name[0].isalnum() or entry.node.icon:
        entry.label(pictured(name, entry.node.icon), Source.PICTURE)
    if name[0] in "#+" and (plain := re.fullmatch(r"#(\d+)|\+ (\w.*)", name)):
        entry.label(plain[1] or plain[2], Source.NAME)
    if entry.node.role is Role.BUTTON and name.startswith("Go "):
        entry.label(name.removeprefix("Go ").removeprefix("to "), Source.NAME_PART)
    if entry.node.role in ANNOUNCERS and not entry.row:
        for caption, value in stated_values(name):
            entry.label(caption, Source.CAPTION, value)
    if entry.node.role is Role.STATIC_TEXT and not entry.header and _MONEY.fullmatch(name):
        entry.label("price", Source.HINT, name)
    if entry.node.role is Role.BUTTON and ": " in name:
        # Its state follows its caption: "Choose File: No file chosen".
        entry.label(name.partition(": ")[0], Source.CAPTION)
    if entry.node.role is Role.BUTTON and _FONT.search(name):
        entry.label("font", Source.HINT)


def _label_by_surroundings(entries: list[Entry], entry: Entry) -> None:
    node = entry.node
    earlier, previous = (entries[max(entry.index - back, 0)].node for back in (2, 1))
    if not entry.labels:
        entry.label(caption_beside(node, previous), Source.CAPTION)
    if not (entry.labels or node.placeholder):
        following = [other.node for other in entries[entry.stop : entry.stop + 3]]
        entry.label(apparent_use(node, following), Source.HINT)
    if node.name and node.role in FIELDS:
        entry.label(title_above(node, earlier, previous), Source.HINT)
