"""The system's own controls, each a window, and the quirks of the apps that are made of them."""

import re

from deskhand.drivers.base import Quirks
from deskhand.drivers.windows import handles, listing

_EDITS = r"edit|richedit\w*"
_OTHERS = (
    "button|static|listbox|combolbox|combobox(ex32)?|scrollbar|#32770|syslink|sysheader32"
    r"|syslistview32|systreeview32|systabcontrol32|toolbarwindow32|rebarwindow32|msctls_\w+"
)
# Windows Forms wraps them under names such as WindowsForms10.EDIT.app.0.2bf8098_r6_ad1.
_EDIT = re.compile(rf"(?i)(windowsforms10\.)?({_EDITS})(\..*)?")
_CLASSIC = re.compile(rf"(?i)(windowsforms10\.)?({_EDITS}|{_OTHERS}|window(?=\.))(\..*)?")
_INERT = re.compile(r"(?i)\b(static|msctls_statusbar32|msctls_progress32)\b")
_QT_PRESS_SECONDS = 0.1


def is_edit(class_name: str) -> bool:
    return bool(_EDIT.fullmatch(class_name))


def is_classic(handle: int) -> bool:
    """Whether it goes by its messages. Other toolkits ask the system where the pointer is."""
    return bool(_CLASSIC.fullmatch(handles.class_name(handle)))


def takes_focus(handle: int) -> bool:
    return not _INERT.search(handles.class_name(handle))


def quirks(pid: int) -> Quirks:
    tops = [window.handle for window in listing.windows(pid)]
    controls = [control for top in tops for control in handles.showing(top)]
    classes = [handles.class_name(top) for top in tops]
    takes_messages = bool(controls) and all(map(is_classic, controls))
    return Quirks(
        window_keys=takes_messages,
        window_clicks=takes_messages,
        window_wheel=takes_messages,
        # A message cannot hold a modifier down, nor open a menu bar.
        keys_on_request=takes_messages,
        clicks_on_request=takes_messages,
        # UI Automation focuses an element before it acts, and xa11y reads no TextPattern.
        writes_take_focus=not takes_messages,
        hides_text=not takes_messages,
        # Its Invoke runs the button's handler, and so a modal dialog, before it returns.
        presses_block=any(name.startswith("WindowsForms") for name in classes),
        press_seconds=_QT_PRESS_SECONDS if any(name.startswith("Qt") for name in classes) else 0,
    )
