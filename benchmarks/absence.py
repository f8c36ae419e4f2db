"""How often sight calls a text absent that is there, and how often it doubts true absence.

    .venv/bin/python benchmarks/absence.py [--first SEED] [--views N] [--diagrams N]

A view has no tree and no scroll bar. With an even seed it goes on, and the text is in the part that
is scrolled away. With an odd one all of it is in view, without that text. A diagram has a word that
is ringed, crossed, turned or very large.
"""

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support import documents
from support.agent import Stepping, connect
from support.apps import APPS, SYSTEM_PYTHON, running

from deskhand.headless.desktop import PrivateDesktop

_SOUGHT = "Delivery failed"
_ABSENT = ("not shown", "not in view")
_SHAPES = ("oval", "circle", "diamond", "crossed", "grid", "bar", "turned", "large")
_WORDS = ("Gateway", "Billing", "Error", "Retry", "Approved", "Queue", "Failed", "Shipping", "Done")
_TOOLKITS = ("tk-canvas", "tk-widgets", "tk-frame", "qt", "canvas", "page")
_LAYOUTS = ("lines", "columns", "paragraphs", "cards", "form", "tiles", "chat", "board")
_TOWNS = ("Oslo", "Lisbon", "Leeds", "Turin", "Ghent", "Porto", "Malmo", "Bergen", "Lyon")
_MANY = 40
_PAGE = """<body style="margin:0;background:{ground};font:{pixels}px 'DejaVu Sans'">
<div style="padding:6px">{header}</div>
<div id=view style="margin:{margin}px;width:{width}px;height:{height}px;background:{paper};
  border:{border}px solid grey;overflow:auto;scrollbar-width:none;position:relative">{inside}</div>
{button}<script>
const parts = {parts}, [across, down] = {reach}, pixels = {pixels};{script}</script>"""
_AS_ELEMENTS = """
for (const [kind, x, y, width, height, text] of [...parts, ["text", across - 1, down - 1, 1, 1]]) {
  const part = view.appendChild(document.createElement("div"));
  part.style = `position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;
    white-space:nowrap;` + (kind == "box" ? "background:white;outline:1px solid grey" : "");
  part.textContent = text;
}
view.scrollTop = SCROLLED;"""
_AS_PAINT = """
let scrolled = SCROLLED;
(onwheel = event => {
  const pen = paper.getContext("2d");
  scrolled = Math.max(scrolled + event.deltaY, 0);
  pen.reset();
  IS_WIDE ? pen.translate(-scrolled, 0) : pen.translate(0, -scrolled);
  pen.font = `${pixels}px "DejaVu Sans"`;
  for (const [kind, x, y, width, height, text] of parts) {
    if (kind == "box") pen.strokeRect(x + 0.5, y + 0.5, width, height);
    pen.fillText(text, x, y + pixels);
  }
})({deltaY: 0});"""


class Part(NamedTuple):
    kind: str
    """`text` or `box`."""
    x: int
    y: int
    width: int
    height: int
    text: str = ""


def parts_of(layout: str, names: list[str], pixels: int, gap: int, width: int) -> Iterator[Part]:
    """One record for each name, in one of the ways in which apps lay records out."""
    line, y = pixels + 6, 10

    def text(x: int, y: int, words: str) -> Part:
        return Part("text", x, y, len(words) * pixels * 2 // 3, line, words)

    for number, name in enumerate(names):
        town, height = _TOWNS[number % len(_TOWNS)], line
        match layout:
            case "lines":
                yield text(12, y, name)
            case "columns":
                yield from (text(12, y, name), text(width - 110, y, town))
            case "paragraphs":
                yield from (text(12, y, name), text(12, y + line, f"It was sent from {town}"))
                height = line * 2
            case "cards":
                yield Part("box", 10, y, width - 24, height := line * 2 + 20)
                yield from (text(20, y + 8, name), text(20, y + line + 10, f"From {town}"))
            case "form":
                yield from (text(12, y + 2, name), Part("box", width - 130, y, 110, line + 4))
                height = line + 4
            case "tiles":
                x = 12 + number % 2 * (width // 2)
                yield from (Part("box", x + 30, y, 48, 48), text(x, y + 52, name))
                height = 52 + line if number % 2 else -gap
            case "chat":
                yield text(12 if number % 3 else width - 190, y, name)
            case "board":
                x = 12 + number * (pixels * 11 + gap)
                yield from (text(x, 10, name), text(x, 14 + line, town))
        y += height + gap


def view_of(seed: int) -> dict[str, Any]:
    chance = random.Random(seed)
    layout, pixels = chance.choice(_LAYOUTS), chance.randint(12, 17)
    gap = chance.choice([2, 4, 6, 8, 12, 16, 24, 40, 70])
    width, height = chance.randrange(400, 560), chance.randrange(160, 420)
    names = [f"Parcel {_TOWNS[n % len(_TOWNS)]}" for n in range(_MANY)]
    is_at_end = layout != "board" and chance.random() < 0.25

    def laid_out() -> tuple[list[Part], int, int]:
        parts = list(parts_of(layout, names, pixels, gap, width))
        ends = [(part.x + part.width + 8, part.y + part.height + 10) for part in parts]
        return parts, max(width, *(x for x, _ in ends)), max(y for _, y in ends)

    if seed % 2 == 0:
        names[0 if is_at_end else -1] = _SOUGHT
    else:
        del names[chance.randint(1, 8) :]
        while laid_out()[1] > width or laid_out()[2] > height:
            names.pop()
    parts, across, down = laid_out()
    ground = chance.choice(["#d9d9d9", "#efefef", "#ffffff"])
    return {
        "toolkit": _TOOLKITS[seed // 2 % len(_TOOLKITS)],
        "layout": layout,
        "parts": parts,
        "pixels": pixels,
        "width": width,
        "height": height,
        "reach": [across, max(down, height)],
        "is_wide": layout == "board",
        "scrolled": max(down - height, 0) if is_at_end else 0,
        "ground": ground,
        "paper": chance.choice([ground, ground, "#ffffff", "#ffffe0"]),
        "border": chance.choice([0, 0, 1]),
        "margin": chance.choice([0, 12]),
        "header": chance.choice(["", "Shipments"]),
        "footer": chance.choice(["", "Close"]),
        "blank": chance.choice([0, 0, 120]),
    }


def shown(desktop: PrivateDesktop, view: dict[str, Any]) -> Any:
    """A context in which an app shows the view."""
    if view["toolkit"] not in {"canvas", "page"}:
        (path := desktop.folder / "view.json").write_text(json.dumps(view))
        return running(desktop, SYSTEM_PYTHON, str(APPS / "barless_view.py"), str(path))
    is_canvas = view["toolkit"] == "canvas"
    script = (_AS_PAINT if is_canvas else _AS_ELEMENTS).replace("SCROLLED", str(view["scrolled"]))
    canvas = "<canvas id=paper width={width} height={height} style='display:block'></canvas>"
    html = _PAGE.format_map(
        view
        | {
            "parts": json.dumps(view["parts"]),
            "inside": canvas.format_map(view) if is_canvas else "",
            "button": f"<button>{view['footer']}</button>" if view["footer"] else "",
            "script": script.replace("IS_WIDE", json.dumps(view["is_wide"])),
        }
    )
    size = f"--window-size={view['width'] + 60},{view['height'] + view['blank'] + 230}"
    return documents.page(desktop, html, size, accessible=is_canvas)


def ask(app: Stepping, *claims: str) -> list[str]:
    return [found["answer"] for found in app.call("ask", claims=claims)["answers"]]


def of_a_view(desktop: PrivateDesktop, app: Stepping, seed: int) -> Iterator[tuple[str, ...]]:
    """What each claim is about, and its answer."""
    view = view_of(seed)
    with shown(desktop, view) as process:
        app.open(process.pid, "Parcel", seen=True)
        answers = ask(app, *(f'"{_SOUGHT}" is {words}' for words in _ABSENT))
        for words, answer in zip(_ABSENT, answers, strict=True):
            yield ["a view that goes on", "a view that ends"][seed % 2], words, answer


def of_a_diagram(desktop: PrivateDesktop, app: Stepping, seed: int) -> Iterator[tuple[str, ...]]:
    drawn, other = random.Random(seed).sample(_WORDS, 2)
    command = str(APPS / "diagram_tk.py"), _SHAPES[seed % len(_SHAPES)], drawn, str(seed)
    with running(desktop, SYSTEM_PYTHON, *command) as process:
        app.open(process.pid, "Diagram", seen=True)
        answers = ask(app, *(f'"{word}" is not in view' for word in (drawn, other)))
        for case, answer in zip(("a word in a diagram", "another word"), answers, strict=True):
            yield case, "not in view", answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--views", type=int, default=120)
    parser.add_argument("--diagrams", type=int, default=40)
    options = parser.parse_args()
    counts = Counter[tuple[str, ...]]()
    with (
        PrivateDesktop((1280, 900)) as desktop,
        connect(desktop.env, "--input", "takeover") as agent,
    ):
        for outcomes, count in ((of_a_view, options.views), (of_a_diagram, options.diagrams)):
            for seed in range(options.first, options.first + count):
                for outcome in outcomes(desktop, Stepping(agent), seed):
                    print(seed, *outcome, sep=": ", file=sys.stderr)
                    counts[outcome] += 1
    for outcome, count in sorted(counts.items()):
        print(*outcome, count, sep=": ")


if __name__ == "__main__":
    main()
