"""The agent's visible cursor on an X server, and the lab in which its motion is tuned."""

from deskhand.drivers.linux.x11.overlay.client import Overlay

__all__ = ["Overlay"]
