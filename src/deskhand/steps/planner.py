"""Turns a sentence into steps, by its verbs. What it cannot read it calls unknown."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from deskhand.errors import BadArgument
from deskhand.keys import NAMED_KEYS, parse_chord
from deskhand.risky_words import is_hard_to_undo
from deskhand.steps.parsing import parse_step
from deskhand.steps.step import Step, StepKind

LONGEST_SENTENCE = 4000
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|(?<!\w)\'[^\']*\'(?!\w)')
_VERBS = (
    "open|launch|start|switch to|go to|click|double[- ]?click|right[- ]?click|tap|press|hit|push"
    "|type|enter|write|fill|set|clear|tick|untick|check|uncheck|enable|disable|turn|select|choose"
    "|pick|scroll|hover|drag|verify|expect|ensure|confirm|assert|make sure|wait|stop"
)
_BREAK = re.compile(
    rf"[.;!?]+(?:\s+|$)|,?\s+(?:and\s+)?(?:then|after that|finally),?\s+"
    rf"|(?:,\s*|,?\s+and\s+)(?=(?:please\s+)?(?:{_VERBS})\b)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:please|first|then|now|next|after that|finally|and),?\s+)+", re.IGNORECASE
)
_RISKY_KEYS = {"Return", "KP_Enter", "Delete"}
_HARMLESS = {StepKind.FILL, StepKind.SCROLL, StepKind.HOVER, StepKind.WAIT, StepKind.RIGHTCLICK}


@dataclass(frozen=True)
class Item:
    """One part of a sentence."""

    kind: str
    """open, step, ask, stop or unknown."""
    text: str = ""
    step: Step | None = None

    @property
    def risky(self) -> bool:
        """Whether the step may be hard to undo."""
        if not (step := self.step) or step.kind in _HARMLESS:
            return False
        if step.kind is StepKind.PRESS:
            chord = parse_chord(step.value)
            return chord.key in _RISKY_KEYS or bool(
                chord.modifiers and chord.key in {"q", "w", "F4"}
            )
        if step.kind is StepKind.TYPE:
            return "\n" in step.value
        return is_hard_to_undo(" ".join((*step.targets, step.value)))

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "open": {"app": self.text},
            "ask": {"claim": self.text},
            "step": {"step": self.step.as_data() if self.step else None, "risky": self.risky},
            "unknown": {"text": self.text, "reason": "it names no action that Deskhand knows"},
        }
        return {"kind": self.kind, **fields.get(self.kind, {})}


def plan(sentence: str) -> list[Item]:
    if len(sentence) > LONGEST_SENTENCE:
        raise BadArgument(f"The sentence is over {LONGEST_SENTENCE:,} characters. Write a spec.")
    # What is quoted is text, and is hidden from the patterns until they have matched.
    veiled = _QUOTED.sub(lambda match: f'"{"_" * (len(match[0]) - 2)}"', sentence)
    edges = [0, *(edge for match in _BREAK.finditer(veiled) for edge in match.span()), len(veiled)]
    items = []
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        start += len(veiled[start:stop]) - len(_LEAD_IN.sub("", veiled[start:stop].lstrip()))
        stop = start + len(veiled[start:stop].rstrip())
        if start < stop:
            items.append(_item(sentence[start:stop], veiled[start:stop]))
    return items


def _item(text: str, veiled: str) -> Item:
    for pattern, build in _PATTERNS:
        if match := re.fullmatch(pattern, veiled, re.IGNORECASE | re.DOTALL):
            parts = [text[slice(*match.span(n + 1))] for n in range(len(match.groups()))]
            try:
                made = build(*parts)
                if made:
                    return made if isinstance(made, Item) else Item("step", step=parse_step(made))
            except BadArgument:
                continue
    return Item("unknown", text)


def _bare(text: str) -> str:
    return text[1:-1] if _QUOTED.fullmatch(text) else text


def _keys(text: str) -> dict[str, str] | None:
    written = re.sub(
        r"(?i)\b(ctrl|control|shift|alt|super|cmd|command)[ -](?=\S)(?!\+)", r"\1+", _bare(text)
    )
    chord = parse_chord(written)
    is_key = chord.modifiers or chord.key in NAMED_KEYS or len(chord.key) == 1
    return {"press": written} if is_key else None


def _fill(target: str, value: str) -> dict[str, Any]:
    return {"fill": {"target": target, "value": _bare(value)}}


_PART = r"(?:menu|tab|dialog|drop-?down|list|button|link|item|settings|preferences|window)"
_PATTERNS: list[tuple[str, Callable[..., Item | dict[str, Any] | None]]] = [
    (r"stop(?: there| here)?|that's all|never mind", lambda: Item("stop")),
    (r"(?:verify|expect|ensure|assert|make sure)(?: that)? (.+)", lambda c: Item("ask", c)),
    (r"(?:check|confirm|see) (?:that|if|whether) (.+)", lambda c: Item("ask", c)),
    (r"(?:check|confirm) (.+ (?:is|are|shows|says|has|contains) .+)", lambda c: Item("ask", c)),
    (r"wait (?:until|till) (.+)", lambda claim: {"wait": claim}),
    (r"wait for (.+) to (?:disappear|close|go away)", lambda it: {"wait": f"{it} is not shown"}),
    (r"wait for (.+?)(?: to appear)?", lambda thing: {"wait": f"{thing} is shown"}),
    (
        r"(?:open|choose|select|pick|click|go to) (?:the )?(?:menu )?(.+[>→].+)",
        lambda p: {"menu": p},
    ),
    (
        r"(?:choose|select|pick|click) (.+) (?:from|in) the (.+) menu",
        lambda i, m: {"menu": f"{m} > {_bare(i)}"},
    ),
    (rf"(?:open|go to|switch to) (the .+ {_PART})", lambda target: {"click": target}),
    (
        r"(?:open|launch|start|switch to|go to) (?:the )?(.+?)(?: app| application)?",
        lambda a: Item("open", _bare(a)),
    ),
    (r"double[- ]?click(?: on)? (.+)", lambda target: {"dblclick": target}),
    (r"right[- ]?click(?: on)? (.+)", lambda target: {"rightclick": target}),
    (r"(?:press|hit|push) (?:the )?(.+?)(?: key)?", _keys),
    (r"(?:click|tap|press|hit|push)(?: on)? (.+)", lambda target: {"click": target}),
    (r"(?:type|enter|write) (.+) (?:into|in) (the .+)", lambda value, target: _fill(target, value)),
    (r"(?:type|enter|write) (.+) into (.+)", lambda value, target: _fill(target, value)),
    (r'(?:type|enter|write) ("_*") in (.+)', lambda value, target: _fill(target, value)),
    (r"(?:type|enter|write) (.+)", lambda text: {"type": _bare(text)}),
    (r"fill(?: in| out)? (.+?) with (.+)", _fill),
    (r"set (.+?) to (.+)", _fill),
    (r"clear (.+)", lambda target: _fill(target, "")),
    (r"(?:untick|uncheck|disable|turn off) (.+)", lambda target: {"uncheck": target}),
    (r"(?:tick|check|enable|turn on) (.+)", lambda target: {"check": target}),
    (
        r"(?:select|choose|pick) (.+?) (?:from|in) (.+)",
        lambda v, t: {"select": {"target": t, "value": _bare(v)}},
    ),
    (r"(?:select|choose|pick) (.+)", lambda target: {"click": target}),
    (r"scroll (up|down|left|right)(?: in| on)? (.+)", lambda way, t: {"scroll": f"{way}: {t}"}),
    (r"scroll (.+) (up|down|left|right)", lambda t, way: {"scroll": f"{way}: {t}"}),
    (r"scroll (up|down|left|right)", lambda way: {"scroll": f"{way}: the window"}),
    (r"hover(?: over| on)? (.+)", lambda target: {"hover": target}),
    (r"drag (.+?) (?:to|onto|into) (.+)", lambda a, b: {"drag": {"source": a, "target": b}}),
]
