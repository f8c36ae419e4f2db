"""How often sight takes a letter among digits for a digit, and how often it doubts a true number.

    .venv/bin/python benchmarks/digits.py [--seed N] [--sheets N] [--web-fonts FOLDER]

Tk, Qt and a canvas in Chromium draw random numbers in the installed fonts, and half of the numbers
have a letter in them. With --web-fonts, the canvas draws them in fonts that are not installed.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import numpy as np
from PIL import Image, ImageGrab
from support import documents
from support.apps import APPS, SYSTEM_PYTHON, running
from support.waiting import eventually

from deskhand.headless.desktop import PrivateDesktop
from deskhand.sight.request import Request, Subject
from deskhand.sight.worker.layout import group_of
from deskhand.sight.worker.surfaces import Scene
from deskhand.sight.worker.transcriber import Transcriber

_WIDTH, _HEIGHT, _COLUMNS, _ROWS = 190, 32, 6, 24
_SIZES = (11, 12, 12, 13, 13, 14, 15, 16, 18, 22)
_NO_TEXT_FONT = re.compile(r"(?i)math|symbol|D050|Z003|emoji|keyboard|initials|italic|-I\b|light")
_CANVAS = """<body style="margin:0"><canvas id=sheet width=1200 height=800></canvas><script>
const cells = CELLS, pen = sheet.getContext("2d");
const faces = FILES.map(url => new FontFace(url, `url("${url}")`));
Promise.all(faces.map(face => (document.fonts.add(face), face.load()))).then(() => {
  for (const [x, y, text, family, pixels, isBold] of cells) {
    pen.font = `${isBold ? "bold" : ""} ${pixels}px "${family}"`;
    pen.fillText(text, x, y + 5);
  }
  pen.fillStyle = "#ff00ff";
  pen.fillRect(0, 0, 4, 4);
})</script>"""


class Cell(NamedTuple):
    x: int
    y: int
    text: str
    family: str
    pixels: int
    is_bold: bool


def cells_of(chance: random.Random, families: list[str], *, may_be_bold: bool) -> Iterator[Cell]:
    """A sheet's numbers. Each sheet has three fonts, as a window may have."""
    styles = [
        (chance.choice(families), chance.choice(_SIZES), may_be_bold and chance.random() < 0.25)
        for _ in range(3)
    ]
    for number in range(_COLUMNS * _ROWS):
        figures = chance.choices("0011234567890", k=chance.randint(1, 5))
        if len(figures) > 1 and chance.random() < 0.2:
            figures.insert(chance.randrange(1, len(figures)), chance.choice(".,:-"))
        if number % 2:
            places = [place for place, figure in enumerate(figures) if figure.isdigit()]
            figures[chance.choice(places)] = chance.choice("OOOlllIoSBgZ")
        text = chance.choice(["", "", "", "Total ", "Qty: ", "$", "No. "]) + "".join(figures)
        row, column = divmod(number, _COLUMNS)
        yield Cell(20 + column * _WIDTH, 24 + row * _HEIGHT, text, *chance.choice(styles))


def drawn(
    desktop: PrivateDesktop, toolkit: str, cells: list[Cell], files: list[str]
) -> Image.Image:
    """A picture of the sheet, from its marked corner."""
    (path := desktop.folder / "cells.json").write_text(json.dumps(cells))
    html = _CANVAS.replace("CELLS", json.dumps(cells)).replace("FILES", json.dumps(files))

    def sheet() -> Image.Image | None:
        picture = ImageGrab.grab(xdisplay=desktop.env["DISPLAY"])
        marked = np.argwhere((np.asarray(picture) == (255, 0, 255)).all(axis=2))
        return next((picture.crop((x, y, *picture.size)) for y, x in marked), None)

    os.environ["XAUTHORITY"] = desktop.env["XAUTHORITY"]
    eventually(lambda: not sheet())
    if toolkit == "canvas":
        app = documents.page(desktop, html, "--window-size=1300,1000", accessible=False)
    else:
        app = running(desktop, SYSTEM_PYTHON, str(APPS / "number_sheet.py"), toolkit, str(path))
    with app:
        picture: Image.Image = eventually(sheet)
    return picture


def outcome(transcriber: Transcriber, sheet: Image.Image, cell: Cell) -> str:
    part = sheet.crop((cell.x - 12, cell.y - 16, cell.x + _WIDTH - 20, cell.y + 16))
    group = group_of(Scene(Request(Subject.CAPTION, part.size, part.tobytes())), transcriber)
    words = [(word, node) for node in group.children for word in node.name.split()]
    if not words or words[-1][0] in words[-1][1].doubts:
        return "doubted"
    read = "".join(word for word, _ in words)
    is_right = re.findall(r"\d+", read) == re.findall(r"\d+", cell.text)
    if is_right:
        return "right"
    print(f"{cell.text!r} was read as {read!r}, in {cell.family} at {cell.pixels}")
    return "left out" if cell.text.replace(" ", "").startswith(read) else "misread"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheets", type=int, default=6, help="how many each toolkit draws")
    parser.add_argument("--web-fonts", type=Path, help="a folder of fonts that are not installed")
    options = parser.parse_args()
    chance, counts = random.Random(options.seed), Counter[tuple[str, str, str]]()
    if options.web_fonts:
        names = [path.as_uri() for path in options.web_fonts.resolve().rglob("*.[ot]tf")]
    else:
        listing = ["fc-list", "-f", "%{family[0]}\n", ":charset=30-39 41-5a:scalable=true"]
        names = subprocess.check_output(listing, text=True).splitlines()
    families = sorted({name for name in names if not _NO_TEXT_FONT.search(name)})
    with PrivateDesktop((1400, 1100)) as desktop:
        for toolkit in ["canvas"] if options.web_fonts else ["tk", "qt", "canvas"]:
            for _ in range(options.sheets):
                cells = list(cells_of(chance, families, may_be_bold=not options.web_fonts))
                files = sorted({cell.family for cell in cells}) if options.web_fonts else []
                sheet, transcriber = drawn(desktop, toolkit, cells, files), Transcriber()
                for number, cell in enumerate(cells):
                    kind = "with a letter" if number % 2 else "true numbers"
                    counts[toolkit, kind, outcome(transcriber, sheet, cell)] += 1
    for key, count in sorted(counts.items()):
        print(*key, count, sep=": ")


if __name__ == "__main__":
    main()
