"""Tells when a gesture has given a file dialog its answer."""

import os
import re

from deskhand.drivers.input_listener import KeyPress
from deskhand.record.gestures import ClickGesture, Gesture
from deskhand.record.hit_test import element_at
from deskhand.record.timeline import Timeline
from deskhand.tree.roles import Role
from deskhand.tree.shapes import is_file_dialog

_ACCEPTS = re.compile(r"(?i)(?:open|save|select|choose|export|import|ok)\W*")


def accepts_file(timeline: Timeline, gesture: Gesture) -> bool:
    """Whether it is Return, or the accepting button, in a file dialog."""
    before = timeline.before(gesture.position.at)
    if isinstance(gesture, ClickGesture) and before.window(gesture.position.window):
        button = element_at(before, gesture.position)
        accepts = bool(button and button.role is Role.BUTTON and _ACCEPTS.fullmatch(button.name))
    else:
        accepts = isinstance(gesture, KeyPress) and str(gesture.chord) == "Return"
    return accepts and any(map(is_file_dialog, before.tree.root.children))


def is_whole_path(text: str) -> bool:
    """Whether a dialog that is given the text has its file, and does not only open a folder."""
    return os.path.isabs(text) and os.path.isdir(os.path.dirname(text)) and not os.path.isdir(text)
