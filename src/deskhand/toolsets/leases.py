"""A client's latest capture, which is good for one action."""

import time
import uuid
from typing import NamedTuple

from deskhand.drivers.base import App, Monitor
from deskhand.errors import DeskhandError

LEASE_SECONDS = 60


class Coded(DeskhandError):
    """An error that has a code of its own in the screen tools."""

    def __init__(self, code: str, message: str, **details: str) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


class Lease(NamedTuple):
    capture_id: str
    topology: str
    monitor: Monitor
    expires: float


class Leases:
    def __init__(self) -> None:
        self.observations = self.in_flight = 0
        self.pointed_at: App | None = None
        """The app that was last clicked."""
        self._lease: Lease | None = None

    def clear(self) -> None:
        self._lease = None

    def grant(self, topology: str, monitor: Monitor) -> str:
        self._lease = Lease(
            f"cap-{uuid.uuid4()}", topology, monitor, time.monotonic() + LEASE_SECONDS
        )
        return self._lease.capture_id

    def spend(self, capture_id: str, topology: str, live: str) -> Monitor:
        """A refusal leaves the lease as it was."""
        if topology != live:
            message = "The displays have changed. Observe again."
            raise Coded("STALE_TOPOLOGY", message, current=live, received=topology)
        lease = self._lease if self._lease and time.monotonic() < self._lease.expires else None
        if not lease or (lease.capture_id, lease.topology) != (capture_id, live):
            message = f"A capture is good for one action within {LEASE_SECONDS} s. Observe again."
            current = lease.capture_id if lease else "none"
            raise Coded("STALE_CAPTURE", message, current=current, received=capture_id[:80])
        self._lease = None
        return lease.monitor
