"""Tells a 0 from an O, and a 1 from an l or an I, by shape. Among digits the recogniser cannot.

`scripts/train-lookalikes.py` makes the model, which also looks at the font of the neighbours.
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from deskhand.sight.worker.surfaces import Pixels

MODEL = Path(__file__).with_name("lookalikes.onnx")
_HEIGHT, _MARGIN, _SPACE_AFTER, _COLUMNS_A_SCORE = 24, 4, 64, 2


def places_of_letters(model: Any, ink: Pixels) -> list[float]:
    """The places in a line at which an O, an o, an l or an I may be drawn."""
    scale = _HEIGHT / len(ink)
    line = cv2.resize(ink.astype(np.float32) / 255, (max(round(ink.shape[1] * scale), 1), _HEIGHT))
    padded = np.pad(line, ((0, 0), (_MARGIN, _SPACE_AFTER)))
    (scores,) = model.run(None, {"ink": padded[None, None]})[0]
    places = (np.flatnonzero(scores > 0) * _COLUMNS_A_SCORE - _MARGIN + 0.5) / scale
    return [float(x) for x in places if 0 <= x < ink.shape[1]]
