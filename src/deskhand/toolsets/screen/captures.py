"""A client's latest capture, which is good for one action."""

import time
import uuid
from typing import NamedTuple

from deskhand.drivers.base import App, Monitor
from deskhand.toolsets.base import CodedError

CAPTURE_SECONDS = 60


class Capture(NamedTuple):
    """A screenshot of a display that a client was given."""

    capture_id: str
    topology: str
    monitor: Monitor
    expires: float


class Captures:
    """What the screen tools remember of one client."""

    def __init__(self) -> None:
        self.observations = self.in_flight = 0
        self.pointed_at: App | None = None
        """The app that was last clicked."""
        self._latest: Capture | None = None

    def clear(self) -> None:
        self._latest = None

    def grant(self, topology: str, monitor: Monitor) -> str:
        self._latest = Capture(
            f"cap-{uuid.uuid4()}", topology, monitor, time.monotonic() + CAPTURE_SECONDS
        )
        return self._latest.capture_id

    def spend(self, capture_id: str, topology: str, live: str) -> Monitor:
        """Use up the capture, and give its display. A refusal leaves it as it was."""
        if topology != live:
            message = "The displays have changed. Observe again."
            raise CodedError("STALE_TOPOLOGY", message, current=live, received=topology)
        capture = self._latest if self._latest and time.monotonic() < self._latest.expires else None
        if not capture or (capture.capture_id, capture.topology) != (capture_id, live):
            message = f"A capture is good for one action within {CAPTURE_SECONDS} s. Observe again."
            current = capture.capture_id if capture else "none"
            raise CodedError("STALE_CAPTURE", message, current=current, received=capture_id[:80])
        self._latest = None
        return capture.monitor
