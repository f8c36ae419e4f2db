"""How much of what real apps draw is in Deskhand's snapshot of them, and the other way round.

    .venv/bin/python benchmarks/coverage.py [--install] [--aside] [--details] [NAME ...]

Each app of coverage_apps.yaml is opened on a private desktop, then a menu of it, then a dialog.
The witness is RapidOCR as it comes, with its own detector, on a picture of the screen.
docs/accuracy.md has the method.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import scenes
from PIL.Image import Image
from rapidfuzz.distance import Levenshtein

from deskhand.engine import Session
from deskhand.errors import DeskhandError
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CELLS, TOGGLES, Role

_SURE = 0.9
_WORD = re.compile(r"[A-Za-z0-9]{2,}")
_WRITTEN = CELLS | TOGGLES | {Role.STATIC_TEXT, Role.HEADING, Role.MENU_ITEM, Role.TAB, Role.LINK}
_SEEN = {State.SEEN, State.NAME_SEEN}
_SCREEN = Rect(0, 0, *scenes.SIZE)


@cache
def _witness() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    quiet = {"Global.log_level": "error", "Global.use_cls": False}
    # Left to itself it enlarges a small menu many times over.
    sized = {"Det.limit_type": "max", "Det.limit_side_len": 1600}
    return RapidOCR(params=quiet | sized | {"EngineConfig.onnxruntime.intra_op_num_threads": 1})


def drawn_words(picture: Image) -> list[str]:
    """The words of two characters or more that the witness is sure of."""
    result = _witness()(picture)
    lines = zip(result.txts or (), result.scores or (), strict=True)
    return [word for text, score in lines if score >= _SURE for word in _WORD.findall(text)]


class Words:
    """The words of some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = [word.casefold() for text in texts for word in re.findall(r"[A-Za-z0-9]+", text)]
        self._words, self._joined = set(words), "".join(words)

    def have(self, word: str) -> bool:
        """The witness joins neighbours, and misreads a letter that is underlined."""
        word = word.casefold()
        if word in self._words or (len(word) > 3 and word in self._joined):
            return True
        is_long = len(word) > 3 and word.isalpha()
        return is_long and any(Levenshtein.distance(word, own) == 1 for own in self._words)


def _texts(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        yield from (node.name, node.value or "", node.placeholder, node.shortcut)


def _in(tree: Tree, area: Rect, scene: str) -> list[Node]:
    """The nodes that a scene's area shows: not those of a window under its menu or its dialog."""
    placed = (node for node in tree.nodes if State.NO_TREE not in node.states)
    nodes = [node for node in placed if node.bounds and node.bounds.overlap(area)]
    in_popups = [node for node in nodes if tree.within(node, State.POPUP)]
    if scene == "menu" and in_popups and area.area < _SCREEN.area / 3:
        return in_popups
    front = {node.key for top in tree.root.children[:1] for node in top.walk()}
    return [node for node in nodes if node.key in front or node in in_popups]


def measure(entry: scenes.Entry, *, details: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    with scenes.opened(entry) as app, asyncio.Runner() as runner:
        session = runner.run(Session.open(app.env))
        try:
            running = max(runner.run(session.running_apps()), key=lambda e: len(e.windows)).app
            for scene in app.scenes():
                boxes = [Rect(*box) for box in app.windows()]
                popup = max(boxes[:-1] or boxes, key=lambda box: box.area)
                area = (popup if scene == "menu" else boxes[0]).overlap(_SCREEN) or _SCREEN
                picture = app.grab().crop((area.x, area.y, area.right, area.bottom))
                tree = runner.run(session.snapshot(running, closely=True)).tree
                found, notes = compared(_in(tree, area, scene), drawn_words(picture))
                counts += found
                if details:
                    print(f"{entry['name']} {scene}: {notes}", flush=True)
        except (scenes.SceneError, DeskhandError) as error:
            print(f"{entry['name']} was not measured to the end: {error}", file=sys.stderr)
        finally:
            runner.run(session.close())
    return counts


def compared(nodes: list[Node], drawn: list[str]) -> tuple[Counter[str], dict[str, list[str]]]:
    """The counts for one scene, and what is behind them."""
    told = [node for node in nodes if not node.states & _SEEN]
    by_tree, by_both, witness = Words(_texts(told)), Words(_texts(nodes)), Words(drawn)
    listed = [n for n in told if n.role in _WRITTEN and _WORD.search(n.name) and not n.icon]
    undrawn = [
        f"{node.role} {node.name[:30]}"
        for node in listed
        if not any(map(witness.have, _WORD.findall(" ".join(_texts([node])))))
    ]
    counts = Counter(drawn=len(drawn), listed=len(listed), undrawn=len(undrawn))
    counts.update(tree=sum(map(by_tree.have, drawn)), both=sum(map(by_both.have, drawn)))
    missing = [word for word in drawn if not by_both.have(word)]
    seen = [word for word in drawn if listed and by_both.have(word) and not by_tree.have(word)]
    notes = {"missing": missing, "only seen": seen, "listed, not read": undrawn}
    return counts, {key: words for key, words in notes.items() if words}


def _row(name: str, toolkit: str, counts: Counter[str]) -> str:
    tree, both = (f"{counts[key] / max(counts['drawn'], 1):.1%}" for key in ("tree", "both"))
    undrawn = f"{counts['undrawn']} of {counts['listed']}" if counts["listed"] else ""
    return f"| {name} | {toolkit} | {counts['drawn']:,} | {tree} | {both} | {undrawn} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="only these apps")
    parser.add_argument("--aside", action="store_true", help="the ten that are kept aside instead")
    parser.add_argument("--install", action="store_true", help="first install their packages")
    parser.add_argument("--details", action="store_true", help="list what is missing, both ways")
    parser.add_argument("--jobs", type=int, default=1, help="how many apps run at once")
    options = parser.parse_args()
    entries = [e for e in scenes.catalogue() if e.get("aside", False) == options.aside]
    entries = [entry for entry in entries if entry["name"] in (options.names or [entry["name"]])]
    if options.install:
        packages = {package for entry in entries for package in entry["packages"]}
        setup = Path(__file__).parent.parent / "scripts/setup"
        subprocess.run([setup, "xdotool", "x11-utils", *sorted(packages)], check=True)
    with ProcessPoolExecutor(options.jobs) as pool:
        results = list(pool.map(partial(measure, details=options.details), entries))
    print("| App | Toolkit | Drawn words | In the tree | With sight | Listed, not read |")
    print("|---|---|--:|--:|--:|--:|")
    for entry, counts in zip(entries, results, strict=True):
        print(_row(entry["name"], entry["toolkit"], counts))
    print(_row("**all**", "", sum(results, Counter())))


if __name__ == "__main__":
    main()
