"""The worker process: when it starts and ends, and what a caller is told when it cannot."""

import asyncio

import psutil
import pytest
from PIL import Image, ImageDraw
from support.waiting import eventually

from deskhand.sight import reader
from deskhand.sight.request import Request, Subject


def workers():
    children = psutil.Process().children()
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in alive if "deskhand.sight.worker" in child.cmdline()]


def read(eyes, text):
    image = Image.new("RGB", (160, 40), "white")
    ImageDraw.Draw(image).text((10, 10), text, "black", font_size=16)
    (node,) = asyncio.run(eyes.read(Request(Subject.CAPTION, image.size, image.tobytes()))).children
    return node.name


def test_the_worker_starts_on_need_survives_a_fault_and_ends_when_idle(monkeypatch):
    eyes = reader.Reader()
    assert not workers()
    assert read(eyes, "Invoice 4417") == "Invoice 4417"
    with pytest.raises(reader.ReadingFailed, match="cannot reshape"):
        asyncio.run(eyes.read(Request(Subject.CAPTION, (9, 9), b"too short")))
    monkeypatch.setattr(reader, "IDLE_SECONDS", 0.01)
    assert read(eyes, "Paid") == "Paid"
    eventually(lambda: not workers())


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(reader, "_NEEDED", ("a_package_that_is_not_there",))
    assert "pip install 'deskhand[ocr]'" in reader.Reader().missing
