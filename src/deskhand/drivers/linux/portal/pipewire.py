"""Single frames of a screen cast, through libpipewire.

Each frame has a stream of its own. The compositor paints for a stream that has just connected, so
the frame is never an old one, and nothing is copied between two captures.
"""

import asyncio
import contextlib
import ctypes
import functools
import struct
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_int32, c_int64, c_size_t, c_uint32
from ctypes import c_void_p as pointer

from PIL import Image

from deskhand.drivers.linux.native_library import load

_FRAME_SECONDS = 3.0
# The numbers are those of SPA's headers.
_ID, _OBJECT, _CHOICE = 3, 15, 19
_FORMAT_OBJECT, _ENUM_FORMAT, _FORMAT, _ENUMERATION = 0x40003, 3, 4, 3
_MEDIA_TYPE, _MEDIA_SUBTYPE, _VIDEO, _RAW = 1, 2, 2, 1
_PIXEL_FORMAT, _SIZE = 0x20001, 0x20003
_RAW_MODES = {8: "BGRX", 7: "RGBX", 12: "BGRX", 11: "RGBX"}
_INPUT, _AUTOCONNECT, _MAP_BUFFERS, _DONT_RECONNECT = 0, 1, 4, 128
_CORRUPTED, _ERROR = 1, -1
_HOOK_BYTES = 128
_PROPERTIES = b"media.type=Video media.category=Capture media.role=Screen"

_OnState = CFUNCTYPE(None, pointer, c_int, c_int, c_char_p)
_OnParam = CFUNCTYPE(None, pointer, c_uint32, pointer)
_OnProcess = CFUNCTYPE(None, pointer)


class _Events(ctypes.Structure):
    _fields_ = (
        *(("version", c_uint32), ("destroy", pointer), ("state_changed", _OnState)),
        *(("control_info", pointer), ("io_changed", pointer), ("param_changed", _OnParam)),
        *(("add_buffer", pointer), ("remove_buffer", pointer), ("process", _OnProcess)),
        ("drained", pointer),
    )


class _Chunk(ctypes.Structure):
    _fields_ = (("offset", c_uint32), ("size", c_uint32), ("stride", c_int32), ("flags", c_int32))


class _Data(ctypes.Structure):
    _fields_ = (
        *(("type", c_uint32), ("flags", c_uint32), ("fd", c_int64), ("mapoffset", c_uint32)),
        *(("maxsize", c_uint32), ("data", pointer), ("chunk", POINTER(_Chunk))),
    )


class _Buffer(ctypes.Structure):
    _fields_ = (
        *(("n_metas", c_uint32), ("n_datas", c_uint32)),
        *(("metas", pointer), ("datas", POINTER(_Data))),
    )


_FUNCTIONS = {
    "init": (None, pointer, pointer),
    "thread_loop_new": (pointer, c_char_p, pointer),
    "thread_loop_get_loop": (pointer, pointer),
    **{f"thread_loop_{verb}": (None, pointer) for verb in "start stop lock unlock destroy".split()},  # noqa: SIM905
    "context_new": (pointer, pointer, pointer, c_size_t),
    "context_connect_fd": (pointer, pointer, c_int, pointer, c_size_t),
    "context_destroy": (None, pointer),
    "properties_new_string": (pointer, c_char_p),
    "stream_new": (pointer, pointer, c_char_p, pointer),
    "stream_add_listener": (None, pointer, pointer, POINTER(_Events), pointer),
    "stream_connect": (c_int, pointer, c_int, c_uint32, c_int, POINTER(c_char_p), c_uint32),
    "stream_dequeue_buffer": (POINTER(POINTER(_Buffer)), pointer),
    "stream_queue_buffer": (c_int, pointer, pointer),
    "stream_destroy": (None, pointer),
}


@functools.cache
def library() -> ctypes.CDLL | None:
    """libpipewire, or None if it is not installed."""
    if loaded := load("libpipewire-0.3.so.0", "pw_", _FUNCTIONS):
        loaded.pw_init(None, None)
    return loaded


class Remote:
    """A connection to PipeWire, which takes over `fd`."""

    def __init__(self, pw: ctypes.CDLL, fd: int) -> None:
        self._pw = pw
        self._thread = pw.pw_thread_loop_new(b"deskhand", None)
        self._context = pw.pw_context_new(pw.pw_thread_loop_get_loop(self._thread), None, 0)
        self._core = pw.pw_context_connect_fd(self._context, fd, None, 0) if self._context else None
        self._one_at_a_time = asyncio.Lock()
        pw.pw_thread_loop_start(self._thread)

    async def frame(self, node: int) -> Image.Image | None:
        async with self._one_at_a_time:
            if not self._core:
                return None
            pw, wanted = self._pw, c_char_p(video_formats())
            with self._locked():
                properties = pw.pw_properties_new_string(_PROPERTIES)
                listener = _FrameListener(pw, pw.pw_stream_new(self._core, b"deskhand", properties))
                flags = _AUTOCONNECT | _MAP_BUFFERS | _DONT_RECONNECT
                pw.pw_stream_connect(listener.stream, _INPUT, node, flags, ctypes.byref(wanted), 1)
            try:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(listener.over.wait(), _FRAME_SECONDS)
            finally:
                # Closing has destroyed the stream along with its connection.
                if self._core:
                    with self._locked():
                        pw.pw_stream_destroy(listener.stream)
            # The listener is in a cycle with its callbacks, and would keep the image in memory.
            image, listener.image = listener.image, None
            return image

    def close(self) -> None:
        self._core = None
        self._pw.pw_thread_loop_stop(self._thread)
        if self._context:
            self._pw.pw_context_destroy(self._context)
        self._pw.pw_thread_loop_destroy(self._thread)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self._pw.pw_thread_loop_lock(self._thread)
        try:
            yield
        finally:
            self._pw.pw_thread_loop_unlock(self._thread)


class _FrameListener:
    """One stream's listener. Its callbacks run on PipeWire's thread."""

    def __init__(self, pw: ctypes.CDLL, stream: int) -> None:
        self.stream = stream
        self.image: Image.Image | None = None
        self._pw, self._loop = pw, asyncio.get_running_loop()
        self.over = asyncio.Event()
        self._format: tuple[str, tuple[int, int]] | None = None
        self._hook = ctypes.create_string_buffer(_HOOK_BYTES)
        self._events = _Events(
            state_changed=_OnState(self._on_state),
            param_changed=_OnParam(self._on_param),
            process=_OnProcess(self._on_process),
        )
        pw.pw_stream_add_listener(stream, self._hook, self._events, None)

    def _on_state(self, _: int, old: int, state: int, error: bytes | None) -> None:
        if state == _ERROR:
            self._finish()

    def _on_param(self, _: int, kind: int, pod: int | None) -> None:
        if kind == _FORMAT and pod:
            self._format = agreed_format(
                ctypes.string_at(pod, 8 + c_uint32.from_address(pod).value)
            )

    def _on_process(self, _: int) -> None:
        while held := self._pw.pw_stream_dequeue_buffer(self.stream):
            buffer = held.contents.contents
            if buffer.n_datas and not self.image:
                self._copy(buffer.datas[0])
            self._pw.pw_stream_queue_buffer(self.stream, held)

    def _copy(self, data: _Data) -> None:
        chunk = data.chunk.contents
        if self._format and data.data and chunk.size and not chunk.flags & _CORRUPTED:
            mode, size = self._format
            length = chunk.stride * size[1]
            if size[0] * 4 <= chunk.stride and chunk.offset + length <= data.maxsize:
                pixels = ctypes.string_at(data.data + chunk.offset, length)
                self.image = Image.frombytes("RGB", size, pixels, "raw", mode, chunk.stride)
            self._finish()

    def _finish(self) -> None:
        self._loop.call_soon_threadsafe(self.over.set)


def video_formats() -> bytes:
    """The formats to ask for: raw video of any size. With no modifier, it is in plain memory."""
    choices = (_ENUMERATION, 0, 4, _ID, next(iter(_RAW_MODES)), *_RAW_MODES)
    properties = {
        _MEDIA_TYPE: _pod(_ID, _words(_VIDEO)),
        _MEDIA_SUBTYPE: _pod(_ID, _words(_RAW)),
        _PIXEL_FORMAT: _pod(_CHOICE, _words(*choices)),
    }
    body = b"".join(_words(key, 0) + value for key, value in properties.items())
    return _pod(_OBJECT, _words(_FORMAT_OBJECT, _ENUM_FORMAT) + body)


def agreed_format(pod: bytes) -> tuple[str, tuple[int, int]] | None:
    """Pillow's name for the pixels of a format, and its size."""
    values, offset = {}, 16
    with contextlib.suppress(struct.error, KeyError):
        while offset < len(pod):
            key, _, size, kind = struct.unpack_from("=4I", pod, offset)
            # A choice's first value is the one that was chosen.
            values[key] = pod[offset + (32 if kind == _CHOICE else 16) : offset + 16 + size]
            offset += 16 + size + -size % 8
        [pixels] = struct.unpack_from("=I", values[_PIXEL_FORMAT])
        return _RAW_MODES[pixels], struct.unpack_from("=II", values[_SIZE])
    return None


def _pod(kind: int, body: bytes) -> bytes:
    return _words(len(body), kind) + body + bytes(-len(body) % 8)


def _words(*words: int) -> bytes:
    return struct.pack(f"={len(words)}I", *words)
