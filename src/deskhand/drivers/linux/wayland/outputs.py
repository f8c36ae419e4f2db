"""The compositor's outputs, and where they lie in its layout."""

from dataclasses import dataclass

from deskhand.drivers.base import Monitor
from deskhand.drivers.linux.wayland.wire import Event, Global, Wire
from deskhand.tree.geometry import Rect

_GEOMETRY, _MODE = 0, 1
_LOGICAL_POSITION, _LOGICAL_SIZE = 0, 1
_GET_XDG_OUTPUT = _CURRENT_MODE = 1


@dataclass
class Output:
    id: int
    bounds: Rect = Rect(0, 0, 0, 0)  # noqa: RUF009 - a Rect cannot change
    """In the layout's units, which are pixels divided by the scale."""
    pixels: tuple[int, int] = (0, 0)
    transform: int = 0
    """Quarter turns anticlockwise, plus 4 if it is mirrored first."""

    def on_output(self, event: Event) -> None:
        if event.opcode == _GEOMETRY:
            self.transform = event.read("iiiiissi")[-1]
        elif event.opcode == _MODE:
            flags, width, height = event.read("uii")
            self.pixels = (width, height) if flags & _CURRENT_MODE else self.pixels

    def on_layout(self, event: Event) -> None:
        if event.opcode == _LOGICAL_POSITION:
            x, y = event.read("ii")
            self.bounds = self.bounds._replace(x=x, y=y)
        elif event.opcode == _LOGICAL_SIZE:
            width, height = event.read("ii")
            self.bounds = self.bounds._replace(width=width, height=height)


class Outputs:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._layout = wire.bind("zxdg_output_manager_v1")
        self._bound: dict[Global, Output] = {}

    async def all(self) -> list[Output]:
        """The outputs from the left. The compositor announces each change to them."""
        offers = self._wire.offered("wl_output")
        if offers != list(self._bound):
            self._bound = {offer: self._bound.get(offer) or self._bind(offer) for offer in offers}
            await self._wire.sync()
        return sorted((o for o in self._bound.values() if o.bounds.area), key=lambda o: o.bounds)

    async def monitors(self) -> list[Monitor]:
        """The outputs as monitors. Wayland has no primary one, so the first stands in."""
        await self._wire.sync()
        return [
            Monitor(
                number,
                output.bounds,
                primary=number == 1,
                scale=round(output.pixels[output.transform % 2] / output.bounds.width, 2),
                rotation=-90 * output.transform % 360,
            )
            for number, output in enumerate(await self.all(), start=1)
        ]

    def _bind(self, offer: Global) -> Output:
        output = Output(0)
        output.id = self._wire.bind(offer, 2, output.on_output)
        self._wire.send(self._layout, _GET_XDG_OUTPUT, self._wire.new(output.on_layout), output.id)
        return output
