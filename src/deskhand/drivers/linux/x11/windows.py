"""The windows of an X display: where they are, and whose."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from xcffib import res, xproto

from deskhand.drivers.base import Window
from deskhand.drivers.linux.x11.connection import XConnection, is_viewable
from deskhand.drivers.linux.x11.display import as_numbers, raw
from deskhand.settings import TRAY_ICONS_PROPERTY
from deskhand.tree.geometry import Point, Rect

_PROPERTIES = (
    *(
        "_NET_WM_NAME",
        "WM_NAME",
        "WM_CLASS",
        "WM_WINDOW_ROLE",
        "_NET_WM_STATE",
        "_NET_WM_WINDOW_TYPE",
    ),
    *("_GTK_FRAME_EXTENTS", "_NET_FRAME_EXTENTS", "WM_TRANSIENT_FOR"),
)
_PASSIVE_POPUPS = ("TOOLTIP", "DND", "NOTIFICATION")
# Toolkits park tiny unmanaged windows off the screen to hold grabs and selections.
_SMALLEST_POPUP = 12
# A request in a pager's name counts as the person's wish, and is not second-guessed.
AS_PAGER = 2
WINDOW_MANAGER_SECONDS = 5.0
MAXIMIZED = ("_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
CURSOR_CLASS = "deskhand-cursor"
"""The class of the agent's own cursor, which covers nothing and is no app's window."""


class Windows:
    """Asks the server afresh each time, about all the windows at once."""

    def __init__(self, x: XConnection) -> None:
        self._x = x

    async def all(self, pid: int | None = None) -> list[Window]:
        """The top-level windows from the top down, and then the tray's icons.

        With a pid they are that app's, after its popups.
        """
        if pid is None:
            docked, *listed = await self._x.ask(self._ask_tray_icons(), *self._ask_stacking())
            icons: Sequence[int] = as_numbers(docked)
            handles = (*(await self._stacking_from(*listed))[::-1], *icons)
            return _with_icons(await self.describe(await self._owners(handles)), icons)
        tops, popups, icons = await self._of_app(pid)
        menus = await self.describe(dict.fromkeys(popups, pid), popup=True)
        return menus + _with_icons(await self.describe(dict.fromkeys(tops, pid)), icons)

    async def everything(self) -> list[Window]:
        """All that is on the screen from the top down, with what bypasses the window manager."""
        handles = await self._viewable(await self._children_of_root(), unmanaged=True)
        unmanaged = await self.describe(await self._owners(handles[::-1]), popup=True, passive=True)
        # A window on another workspace is listed, but is not on the screen.
        managed = await self.all()
        shown = await self._viewable([window.handle for window in managed])
        return [
            *(window for window in managed if window.is_tray_icon),
            *(window for window in unmanaged if window.program != CURSOR_CLASS),
            *(window for window in managed if window.handle in shown and not window.is_tray_icon),
        ]

    async def describe(
        self, owners: Mapping[int, int], *, popup: bool = False, passive: bool = False
    ) -> list[Window]:
        """Windows, given each handle's pid. Popups such as tooltips are kept only if `passive`."""
        x, cookies = self._x, list[Any]()
        for handle in owners:
            cookies += x.core.GetGeometry(handle), x.core.TranslateCoordinates(handle, x.root, 0, 0)
            cookies += (x.ask_property(handle, name) for name in _PROPERTIES)
        replies, each = await x.ask(*cookies), 2 + len(_PROPERTIES)
        found = (
            self._window(handle, pid, replies[index * each :][:each], popup, passive)
            for index, (handle, pid) in enumerate(owners.items())
        )
        return [window for window in found if window]

    async def is_managed(self) -> bool:
        """Whether a window manager runs."""
        return bool(await self._x.numbers(self._x.root, "_NET_SUPPORTING_WM_CHECK"))

    async def stacking(self) -> tuple[int, ...]:
        """The apps' top-level windows, from the bottom up."""
        return await self._stacking_from(*await self._x.ask(*self._ask_stacking()))

    async def pid(self, handle: int) -> int:
        return (await self._owners([handle]))[handle]

    async def focused(self) -> int | None:
        """The top-level window that real keys go to."""
        focus, *listed = await self._x.ask(self._x.core.GetInputFocus(), *self._ask_stacking())
        return await self._top_of(focus.focus, await self._stacking_from(*listed))

    async def has_keyboard(self, pid: int, focus: int | None = None) -> bool:
        """Whether real keys go to that app. `focus` is the X window that gets them, if known."""
        top = await (
            self.focused() if focus is None else self._top_of(focus, await self.stacking())
        )
        return top is not None and await self.pid(top) == pid

    async def is_on_top_at(self, point: Point, pid: int) -> bool:
        """Whether a click there would go to a window of that app."""
        x = self._x
        hit = await x.one(x.core.TranslateCoordinates(x.root, x.root, *point))
        tops, popups, _ = await self._of_app(pid)
        if hit.child in popups:
            return bool(await self.describe({hit.child: pid}, popup=True))
        for top in tops:
            if await self._frame_of(top) == hit.child:
                return True
        return False

    async def pointer(self) -> Point:
        pointer = await self._x.one(self._x.core.QueryPointer(self._x.root))
        return Point(pointer.root_x, pointer.root_y)

    async def covering(self, handle: int) -> list[Rect]:
        """The rectangles of all that is stacked above a window."""
        x, siblings, frame = self._x, await self._children_of_root(), await self._frame_of(handle)
        if frame not in siblings:
            return []
        above = await self._viewable(siblings[siblings.index(frame) + 1 :])
        pairs = ((x.ask_property(other, "WM_CLASS"), x.core.GetGeometry(other)) for other in above)
        replies = await x.ask(*(cookie for pair in pairs for cookie in pair))
        return [
            Rect(g.x, g.y, g.width + 2 * g.border_width, g.height + 2 * g.border_width)
            for classes, g in zip(replies[::2], replies[1::2], strict=True)
            if g and _program(classes or b"") != CURSOR_CLASS
        ]

    async def ask_to_activate(self, handle: int) -> bool:
        """Ask the window manager to give a window the focus, and say whether it did."""
        now = await self._x.server_time()
        await self._x.ask_window_manager(handle, "_NET_ACTIVE_WINDOW", AS_PAGER, now)
        return await self.comes_to_focus(handle)

    async def comes_to_focus(self, handle: int) -> bool:
        async def has_focus() -> bool:
            return await self.focused() == handle

        return await self._x.until(has_focus, WINDOW_MANAGER_SECONDS)

    async def _of_app(self, pid: int) -> tuple[list[int], Sequence[int], Sequence[int]]:
        """An app's windows and its unmanaged ones that show, from the top down, and all icons."""
        x = self._x
        tree, docked, *listed = await x.ask(
            raw(x.core.QueryTree(x.root)), self._ask_tray_icons(), *self._ask_stacking()
        )
        icons = as_numbers(docked)
        owners = await self._owners((*(await self._stacking_from(*listed))[::-1], *icons))
        tops = [handle for handle, owner in owners.items() if owner == pid]
        # A window's id begins with its client's number.
        client_bits = ~x.setup.resource_id_mask
        clients = {handle & client_bits for handle in tops}
        theirs = [handle for handle in as_numbers(tree[32:]) if handle & client_bits in clients]
        return tops, (await self._viewable(theirs, unmanaged=True))[::-1], icons

    def _ask_tray_icons(self) -> Any:
        return self._x.ask_property(self._x.root, TRAY_ICONS_PROPERTY)

    def _ask_stacking(self) -> list[Any]:
        names = ("_NET_SUPPORTING_WM_CHECK", "_NET_CLIENT_LIST_STACKING")
        return [self._x.ask_property(self._x.root, name) for name in names]

    async def _stacking_from(self, manager: bytes, listed: bytes) -> tuple[int, ...]:
        if manager:
            return as_numbers(listed)
        return await self._viewable(await self._children_of_root(), unmanaged=False)

    async def _owners(self, handles: Sequence[int]) -> dict[int, int]:
        """Each window's pid. The server knows a local client's; a window may claim a sandbox's."""
        x, kind = self._x, res.ClientIdMask.LocalClientPID
        ask = x.extension("X-Resource").QueryClientIds
        replies = await x.ask(*(raw(ask(1, [struct.pack("=II", h, kind)])) for h in handles))
        owners = {}
        for handle, reply in zip(handles, replies, strict=True):
            pids = as_numbers((reply or b"")[44:48]) or await x.numbers(handle, "_NET_WM_PID")
            owners[handle] = pids[0] if pids else 0
        return owners

    async def _top_of(self, handle: int, tops: Sequence[int]) -> int | None:
        """The top-level window that holds a window."""
        while handle > 1 and handle not in tops:
            tree = await self._x.one(self._x.core.QueryTree(handle))
            handle = tree.parent if tree else 0
        return handle if handle > 1 else None

    async def _frame_of(self, handle: int) -> int:
        """The child of the root that holds a window."""
        x = self._x
        while (tree := await x.one(x.core.QueryTree(handle))) and tree.parent != tree.root:
            handle = tree.parent
        return handle

    async def _children_of_root(self) -> tuple[int, ...]:
        return as_numbers((await self._x.one(raw(self._x.core.QueryTree(self._x.root))))[32:])

    async def _viewable(
        self, handles: Sequence[int], unmanaged: bool | None = None
    ) -> tuple[int, ...]:
        replies = await self._x.ask(*map(self._x.core.GetWindowAttributes, handles))
        return tuple(
            handle
            for handle, attributes in zip(handles, replies, strict=True)
            if is_viewable(attributes)
            and attributes._class == xproto.WindowClass.InputOutput
            and unmanaged in {None, bool(attributes.override_redirect)}
        )

    def _window(
        self, handle: int, pid: int, replies: list[Any], popup: bool, passive: bool
    ) -> Window | None:
        atoms, (size, place, *properties) = self._x.atoms, replies
        if not (size and place):
            return None
        title, old_title, classes, role, *lists = (value or b"" for value in properties)
        states, kinds, shadow, frame, parent = map(as_numbers, lists)
        is_passive = any(atoms[f"_NET_WM_WINDOW_TYPE_{kind}"] in kinds for kind in _PASSIVE_POPUPS)
        is_tiny = min(size.width, size.height) < _SMALLEST_POPUP
        if popup and (is_tiny or (is_passive and not passive)):
            return None
        surface = Rect(place.dst_x, place.dst_y, size.width, size.height)
        return Window(
            handle,
            pid,
            title.decode(errors="replace") or old_title.decode("latin-1"),
            bounds=surface.grown(*(-side for side in shadow)) if len(shadow) == 4 else surface,
            surface=surface,
            frame=surface.grown(*frame) if len(frame) == 4 else surface,
            program=_program(classes),
            popup=popup,
            modal=atoms["_NET_WM_STATE_MODAL"] in states,
            minimized=atoms["_NET_WM_STATE_HIDDEN"] in states,
            maximized={atoms[name] for name in MAXIMIZED} <= set(states),
            is_dialog=atoms["_NET_WM_WINDOW_TYPE_DIALOG"] in kinds,
            is_splash=atoms["_NET_WM_WINDOW_TYPE_SPLASH"] in kinds,
            parent=parent[0] if parent and parent[0] != self._x.root else None,
            chooses_file=role.startswith(b"GtkFileChooser"),
        )


def _with_icons(windows: list[Window], icons: Sequence[int]) -> list[Window]:
    return [
        replace(window, title="Tray icon", is_tray_icon=True) if window.handle in icons else window
        for window in windows
    ]


def _program(classes: bytes) -> str:
    return classes.decode("latin-1").rstrip("\0").rpartition("\0")[2]
