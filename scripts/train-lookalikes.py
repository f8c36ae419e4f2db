"""Trains the small model with which sight tells a 0 from an O, and a 1 from an l or an I.

    uv run --no-project --with torch,onnx,freetype-py,opencv-python-headless \\
        scripts/train-lookalikes.py FONT_FOLDER...

It draws its own examples from the fonts in the folders. The model in the package was trained on
Debian's fonts-cantarell, fonts-crosextra-carlito, fonts-dejavu, fonts-firacode, fonts-freefont-ttf,
fonts-hack, fonts-inter, fonts-jetbrains-mono, fonts-lato, fonts-liberation2, fonts-noto-mono,
fonts-open-sans, fonts-roboto-unhinted, fonts-urw-base35 and xfonts-base, and on Noto Sans.
"""

import functools
import random
import re
import string
import sys
from pathlib import Path

import cv2
import freetype
import numpy as np
import torch
from torch import nn

MODEL = Path(__file__).parents[1] / "src/deskhand/sight/worker/lookalikes.onnx"
HEIGHT, WIDTH, BATCH, BATCHES, CHANNELS = 24, 128, 48, 8000, 64
LETTERS = "OolI"
UNUSUAL = re.compile(
    r"italic|oblique|thin|light|black|heavy|hairline|math|symbol|D050|Z003|ISO8859-(?!1\.)|KOI8"
    r"|^[45]x|\dO-",
    re.IGNORECASE,
)
HINTINGS = (
    *[freetype.FT_LOAD_TARGET_LIGHT] * 3,
    *[freetype.FT_LOAD_TARGET_NORMAL] * 2,
    freetype.FT_LOAD_NO_HINTING,
    freetype.FT_LOAD_TARGET_MONO,
)


def fonts_in(folders):
    """The upright fonts of ordinary weight, in families."""
    families = {}
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*")):
        is_font = path.suffix in {".ttf", ".otf"} or path.name.endswith("ISO8859-1.pcf.gz")
        if is_font and not UNUSUAL.search(path.name):
            face = freetype.Face(str(path))
            if all(map(face.get_char_index, LETTERS + string.digits)):
                families.setdefault(face.family_name, []).append(face)
    return list(families.values())


@functools.cache
def glyph(face, size, hinting, shift, character):
    """A character's pixels, where they begin, and how far the pen moves on."""
    if face.is_scalable:
        face.set_char_size(round(size * 64))
    else:
        face.select_size(0)
    face.set_transform(freetype.Matrix(0x10000, 0, 0, 0x10000), freetype.Vector(shift * 16, 0))
    face.load_char(character, freetype.FT_LOAD_RENDER | hinting)
    slot, bitmap = face.glyph, face.glyph.bitmap
    pixels = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    if bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
        pixels = np.unpackbits(pixels, axis=1) * 255
    return pixels[:, : bitmap.width], slot.bitmap_left, slot.bitmap_top, slot.advance.x / 64


def some_text():
    """A number, in which a letter may stand for a digit, with or without words beside it."""

    def word():
        letters = "".join(random.choices(string.ascii_lowercase, k=random.randint(1, 5)))
        return random.choice((str.lower, str.title, str.upper))(letters)

    number = random.choices("000111" + string.digits, k=random.randint(1, 6))
    for _ in range(random.choice((0, 1, 1, 2))):
        number[random.randrange(len(number))] = random.choice("OOOlllIo")
    if random.random() < 0.3:
        number.insert(random.randrange(len(number)), random.choice(".,:-/$#("))
    before = random.choice(("", "", f"{word()} ", f"{word()}: ", word()))
    return before + "".join(number) + random.choice(("", "", "", f" {word()}", "%", ")"))


def example(families):
    """A line of ink. Each second column is 1 amid a lookalike, -1 under a letter, or else 0."""
    face, hinting = random.choice(random.choice(families)), random.choice(HINTINGS)
    size = random.choice((10, 11, 12, 12, 13, 13, 40 / 3, 14, 44 / 3, 15, 16, 18, 22))
    is_on_grid = random.random() < 0.6 or hinting == freetype.FT_LOAD_TARGET_MONO
    canvas, pen, spans = np.zeros((48, 500), np.float32), 8.0, []
    for character in some_text():
        pixels, left, top, advance = glyph(face, size, hinting, int(pen % 1 * 4), character)
        y, x = 34 - top, int(pen) + left
        canvas[y : y + len(pixels), x : x + pixels.shape[1]] += pixels
        if character.isalpha():
            spans.append((pen, pen + advance, character in LETTERS))
        pen += round(advance) if is_on_grid else advance
    if random.random() < 0.2:
        canvas = cv2.filter2D(canvas, -1, np.array([[0.12, 0.76, 0.12]]))
    canvas = (canvas.clip(0, 255) / 255) ** random.uniform(0.7, 1.4)
    rows, columns = np.nonzero(canvas > canvas.max() * random.uniform(0.1, 0.3))
    ink = canvas[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    ink = ink / ink.max() if random.random() < 0.5 else ink
    scale = HEIGHT / len(ink)
    ink = cv2.resize(ink, (max(round(ink.shape[1] * scale), 1), HEIGHT))
    ink = np.pad(ink, ((0, 0), (4, WIDTH)))
    labels = np.zeros(ink.shape[1], np.float32)
    for *edges, is_lookalike in spans:
        start, end = (max(round((edge - columns.min()) * scale) + 4, 0) for edge in edges)
        labels[start:end] = -1
        if is_lookalike:
            labels[max((start + end) // 2 - 2, 0) : (start + end) // 2 + 2] = 1
    start = random.randint(0, max(ink.shape[1] - 2 * WIDTH + 4, 0))
    return ink[None, :, start : start + WIDTH], labels[start : start + WIDTH : 2]


class Model(nn.Module):
    """Gives each second column a score, from the shape there and the font of its neighbours."""

    def __init__(self):
        super().__init__()

        def layer(inputs, outputs, *shape):
            conv = nn.Conv2d(inputs, outputs, *shape, bias=False)
            return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU())

        self.shapes = nn.Sequential(
            layer(1, 24, 5, 2, 2),
            layer(24, 32, 3, (2, 1), 1),
            layer(32, CHANNELS, (6, 3), 1, (0, 1)),
        )
        self.context = nn.ModuleList(
            layer(CHANNELS, CHANNELS, (1, 3), 1, (0, reach), reach) for reach in (2, 4, 8, 16, 1)
        )
        self.score = nn.Conv2d(CHANNELS, 1, 1)

    def forward(self, ink):
        found = self.shapes(ink)
        for layer in self.context:
            found = found + layer(found)
        return self.score(found)[:, 0, 0]


def main():
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    families, model = fonts_in(sys.argv[1:]), Model()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=BATCHES)
    for number in range(BATCHES):
        batch = zip(*(example(families) for _ in range(BATCH)), strict=True)
        ink, labels = (torch.from_numpy(np.stack(some)) for some in batch)
        known = labels >= 0
        loss = nn.functional.binary_cross_entropy_with_logits(model(ink)[known], labels[known])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if number % 200 == 0:
            print(f"{number} of {BATCHES}: loss {loss.item():.4f}", flush=True)
    shape = {"ink": {3: "width"}}
    torch.onnx.export(
        model.eval(), (ink[:1],), MODEL, input_names=["ink"], dynamic_axes=shape, dynamo=False
    )


if __name__ == "__main__":
    main()
