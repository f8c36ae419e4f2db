"""A wlroots compositor's clipboard, which its data control protocol gives to any program."""

import time
from collections.abc import Mapping

from deskhand.drivers.base import Copy
from deskhand.drivers.linux.clipboard import KeptClipboard
from deskhand.drivers.linux.wayland.wire import Event, Wire

DATA_CONTROL = "zwlr_data_control_manager_v1"
_GET_DEVICE, _DESTROY_OFFER = 1, 1
_DATA_OFFER, _SELECTION = 0, 1


class DataDevice:
    """Follows what the clipboard offers."""

    def __init__(self, wire: Wire) -> None:
        self.offer = 0
        self.changed_at: float | None = None
        self._wire = wire
        self._formats: dict[int, list[str]] = {}
        self._is_first = True
        self.manager, seat = wire.bind(DATA_CONTROL), wire.bind("wl_seat")
        self.id = wire.new(self._on_event)
        wire.send(self.manager, _GET_DEVICE, self.id, seat)

    @property
    def formats(self) -> list[str]:
        return self._formats.get(self.offer, [])

    def _on_event(self, event: Event) -> None:
        if event.opcode == _DATA_OFFER:
            formats = self._formats[number := event.read("u")[0]] = []
            self._wire.listen(number, lambda offered: formats.extend(offered.read("s")))
        elif event.opcode == _SELECTION:
            if self._formats.pop(self.offer, None) is not None:
                self._wire.send(self.offer, _DESTROY_OFFER)
            # The first tells what was there already.
            self.offer = event.read("u")[0]
            self.changed_at, self._is_first = None if self._is_first else time.monotonic(), False


class WlrootsClipboard(KeptClipboard):
    def __init__(self, env: Mapping[str, str], wire: Wire) -> None:
        super().__init__(env, f"{__package__}.clipboard_keeper")
        self._wire, self._device = wire, DataDevice(wire)

    async def last_copy(self) -> Copy | None:
        await self._wire.sync()
        at = self._device.changed_at
        return None if at is None else Copy(at, None)
