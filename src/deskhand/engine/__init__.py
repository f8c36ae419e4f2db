"""Observes apps and performs commands on them. Only these names and `commands` are public."""

from deskhand.engine.approval import Ask
from deskhand.engine.apps import RunningApp, listing, match_app
from deskhand.engine.doctor import check_desktop
from deskhand.engine.engine import Engine
from deskhand.engine.live_app import LiveApp
from deskhand.engine.outcome import SILENCE, Effect, Outcome
from deskhand.engine.programs import Output
from deskhand.engine.routes import Route
from deskhand.engine.screenshot import Screenshot
from deskhand.engine.session import Session
from deskhand.engine.snapshot import Snapshot
from deskhand.engine.visibility import Hidden
from deskhand.engine.window_choice import WindowChoice, window_called

__all__ = [
    "SILENCE",
    "Ask",
    "Effect",
    "Engine",
    "Hidden",
    "LiveApp",
    "Outcome",
    "Output",
    "Route",
    "RunningApp",
    "Screenshot",
    "Session",
    "Snapshot",
    "WindowChoice",
    "check_desktop",
    "listing",
    "match_app",
    "window_called",
]
