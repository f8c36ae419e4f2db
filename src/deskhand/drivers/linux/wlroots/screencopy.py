"""The pixels that the outputs show."""

import os
from dataclasses import dataclass

from PIL import Image

from deskhand.drivers.linux.wayland.outputs import Output, Outputs
from deskhand.drivers.linux.wayland.wire import Event, Wire, memory_file
from deskhand.tree.geometry import Rect

SCREENCOPY = "zwlr_screencopy_manager_v1"
_CAPTURE_OUTPUT, _CAPTURE_REGION = 0, 1
_BUFFER, _FLAGS, _READY, _FAILED = range(4)
_CREATE = _COPY = _DESTROY_BUFFER = 0
_DESTROY = _UPSIDE_DOWN = 1
_MIRRORED = 4
_FRAME_SECONDS = 5.0
_BYTE_ORDERS = {0: "BGRX", 1: "BGRX"} | {
    int.from_bytes(code, "little"): order
    for code, order in {b"XB24": "RGBX", b"AB24": "RGBX", b"BG24": "RGB", b"RG24": "BGR"}.items()
}


@dataclass
class _Frame:
    buffer: list[int] | None = None
    flags: int = 0
    end: int | None = None

    def on_event(self, event: Event) -> None:
        if event.opcode == _BUFFER:
            self.buffer = event.read("uuuu")
        elif event.opcode == _FLAGS:
            [self.flags] = event.read("u")
        elif event.opcode in {_READY, _FAILED}:
            self.end = event.opcode


class Screencopy:
    def __init__(self, wire: Wire, outputs: Outputs) -> None:
        self._wire = wire
        self._outputs = outputs
        self._copier = wire.bind(SCREENCOPY)
        self._memory = wire.bind("wl_shm")

    async def image(self, area: Rect) -> Image.Image | None:
        """An area at a pixel for each unit, black beyond the outputs. None if one gives nothing."""
        whole = Image.new("RGB", (area.width, area.height))
        for output in await self._outputs.all():
            if part := area.overlap(output.bounds):
                # wlroots takes the wrong region of an output that is turned.
                part = output.bounds if output.transform else part
                if not (image := await self._copy(output, part)):
                    return None
                image = image.rotate(-90 * output.transform, expand=True)
                if output.transform & _MIRRORED:
                    image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
                image = image.resize((part.width, part.height), Image.Resampling.BOX)
                whole.paste(image, (part.x - area.x, part.y - area.y))
        return whole

    async def _copy(self, output: Output, part: Rect) -> Image.Image | None:
        wire, frame = self._wire, _Frame()
        number = wire.new(frame.on_event)
        if part == output.bounds:
            wire.send(self._copier, _CAPTURE_OUTPUT, number, False, output.id)
        else:
            region = part.moved(-output.bounds.x, -output.bounds.y)
            wire.send(self._copier, _CAPTURE_REGION, number, False, output.id, *region)
        try:
            await wire.sync()
            return await self._fill(number, frame)
        finally:
            wire.send(number, _DESTROY)

    async def _fill(self, number: int, frame: _Frame) -> Image.Image | None:
        if not frame.buffer or frame.buffer[0] not in _BYTE_ORDERS:
            return None
        wire, (kind, width, height, stride) = self._wire, frame.buffer
        with memory_file() as fd:
            os.ftruncate(fd, stride * height)
            wire.send(self._memory, _CREATE, pool := wire.new(), stride * height, fd=fd)
            wire.send(pool, _CREATE, buffer := wire.new(), 0, width, height, stride, kind)
            wire.send(pool, _DESTROY)
            try:
                wire.send(number, _COPY, buffer)
                await wire.until(lambda: frame.end, _FRAME_SECONDS)
            finally:
                wire.send(buffer, _DESTROY_BUFFER)
            if frame.end != _READY:
                return None
            pixels = os.pread(fd, stride * height, 0)
        step = -1 if frame.flags & _UPSIDE_DOWN else 1
        return Image.frombytes(
            "RGB", (width, height), pixels, "raw", _BYTE_ORDERS[kind], stride, step
        )
