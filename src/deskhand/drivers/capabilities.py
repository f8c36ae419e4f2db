"""What a driver says of itself: what it cannot do, what it must ask for, and what is amiss."""

from enum import StrEnum
from typing import NamedTuple, Protocol, runtime_checkable

from deskhand.errors import Refused


class Capability(StrEnum):
    """What not every driver can do. The value completes "Deskhand cannot ..."."""

    WINDOW_INPUT = "send keys and clicks to a window in the background"
    POINTER = "use the real pointer"
    KEYBOARD = "use the real keyboard"
    ACTIVATION = "bring a window to the front"
    POSITIONS = "tell where every window is"
    CAPTURE = "take screenshots"
    COVERED_CAPTURE = "capture a covered window"
    IDLE = "tell when the person is using the desktop"
    POINTER_RETURN = "put the pointer back where it was"
    CURSOR = "show the agent's cursor"
    ANY_TEXT = "type characters that the keyboard layout lacks"
    IDENTITY = "tell an element from a look-alike that has replaced it"
    SECRET_LENGTH = "confirm what was written to every password field"
    TEXT_SELECTION = "read a field's caret and selection"
    WINDOW_CONTROL = "move, resize, minimize or close a window"
    CLIPBOARD = "use the clipboard"


def unsupported_error(capability: Capability, driver: str, reason: str, advice: str) -> Refused:
    return Refused(f"Deskhand cannot {capability} on {driver}: {reason}. {advice}")


class Finding(NamedTuple):
    """A line of `doctor`."""

    part: str
    ok: bool | None
    """None for a note, or where there was nothing to try it on."""
    detail: str


@runtime_checkable
class NeedsPermission(Protocol):
    """A driver whose desktop has the person agree before it gives input or pixels."""

    async def request_permission(self, capability: Capability) -> None:
        """Return once it is granted. Raises on a refusal, or when no answer comes."""
