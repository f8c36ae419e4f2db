"""What a platform provides: a tree to read and act on, input, and windows with their pixels."""

import datetime
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol, Self, runtime_checkable

from PIL.Image import Image

from deskhand.drivers.capabilities import Capability, Finding
from deskhand.errors import NotResponding
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node
from deskhand.tree.text import quoted


@dataclass(frozen=True)
class App:
    """A running app."""

    pid: int
    name: str
    responding: bool = True
    bundle_id: str = ""


def not_responding(app: App) -> NotResponding:
    return NotResponding(
        f"{quoted(app.name)} (pid {app.pid}) is not responding. It may be busy or stopped; wait, "
        "then read its state before you repeat anything."
    )


@dataclass(frozen=True)
class AppUse:
    """What the system remembers of an app, which need not be running."""

    name: str
    bundle_id: str
    last_used: datetime.date
    uses: int | None


@dataclass(frozen=True)
class Window:
    """A top-level window or a popup, as the desktop knows it."""

    handle: int
    pid: int
    title: str
    bounds: Rect
    """What a person sees as the window's content: no title bar of the desktop's, no shadow."""
    surface: Rect
    """What the app draws on, with its shadow."""
    frame: Rect
    """The window with the desktop's decorations."""
    program: str = ""
    popup: bool = False
    modal: bool = False
    minimized: bool = False
    placed: bool = True
    """Whether its position is known. If not, it and its nodes count from (0, 0)."""
    bundle_id: str = ""
    maximized: bool = False
    is_dialog: bool = False
    is_splash: bool = False
    is_tray_icon: bool = False
    """Whether it is the app's icon in a private desktop's tray. That takes no focus."""
    parent: int | None = None
    """The handle of the window that it is a dialog of, which may be another process's."""
    chooses_file: bool = False
    """Whether it has told the desktop that it is an Open or Save dialog."""

    @property
    def corner(self) -> Point:
        """The top left corner of the window with its title bar, and without its shadow."""
        return self.bounds.origin if self.frame == self.surface else self.frame.origin


@dataclass(frozen=True)
class Monitor:
    """One display, and its place among the others."""

    id: int
    bounds: Rect
    primary: bool = False
    scale: float = 1
    rotation: float = 0


@dataclass(frozen=True)
class Quirks:
    """How an app takes input and reports change, as far as its toolkit is known."""

    window_keys: bool = False
    window_clicks: bool = False
    window_wheel: bool = False
    shortcuts_by_position: bool = False
    """Whether a layout with no Latin letters has its shortcuts on an English one's keys."""
    clicks_on_request: bool = False
    """Whether its window gets a click only if the caller insists, since one may be lost."""
    keys_on_request: bool = False
    """Whether its window gets keys only under `--input background`, since it takes only some."""
    command: Modifier = Modifier.CTRL
    """The modifier of its shortcuts, such as the one that selects all."""
    lists_need_front: bool = False
    """A drop-down opens its list only while its window has the real focus."""
    shortcuts_need_front: bool = False
    """Whether it obeys a shortcut with `command` only while it is in front."""
    presses_block: bool = False
    """Whether its tree stops answering during a dialog that a press, but not a click, opened."""
    press_seconds: float = 0.0
    """How long a pressed button plays its animation before it acts."""
    dialog_deaf_seconds: float = 0.0
    """How long a new dialog ignores clicks, in case they were meant for something else."""
    lag_seconds: float = 0.0
    """How far the tree may trail the pixels without an event to say so."""
    reports_focus_late: bool = False
    """Whether a key's text is reported before a move of the focus that the same key caused."""
    chooses_highlighted: bool = False
    """Whether a click in a drop-down's list chooses what the pointer has highlighted by then."""
    press_focuses: bool = False
    """Whether a press by the accessibility route gives a control the focus, as a click does."""
    spins_commit_late: bool = False
    """Whether a spin button takes a number that was typed only once it is left."""
    unselects_offers: bool = False
    """Whether an offer to complete a text may lose its selection, so that keys do not replace it.

    GTK 4 gives up X11's primary selection and takes it again at each key, and may then take the
    server's notice of the first for another app's claim.
    """
    hides_row_boxes: bool = False
    """Whether a row with a check box says so only while that is on."""
    toggles_quietly: bool = False
    """Whether the accessibility route toggles a box without telling the app of a click."""
    garbles_emoji: bool = False
    """Whether a character above U+FFFF can be neither typed, written nor read, but only pasted."""
    echoes_writes: bool = False
    """Whether a text that is set by the accessibility route may read back and yet be unused."""
    writes_take_focus: bool = False
    """Whether a press or a write by the accessibility route brings its window to the front."""
    hides_text: bool = False
    """Whether a field that reads as empty may hold text that it does not tell."""
    pixels_on_request: bool = False
    """Whether a capture is slow, saves no read and may raise a prompt, so reads make none."""
    gets_no_tree: bool = False
    """Whether it is known that no tree is on its way, so that its pixels may be read at once."""
    is_browser: bool = False
    """Whether it is built on a web engine whose tree arrives some time after its window."""


class Button(StrEnum):
    LEFT = auto()
    RIGHT = auto()
    MIDDLE = auto()


class Direction(StrEnum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()

    @property
    def is_vertical(self) -> bool:
        return self in {Direction.UP, Direction.DOWN}

    @property
    def sign(self) -> int:
        return -1 if self in {Direction.UP, Direction.LEFT} else 1


class TextState(NamedTuple):
    """A field's whole text and its selection, which is the caret when empty."""

    text: str
    start: int
    end: int


class CellState(NamedTuple):
    """What a spreadsheet's cell shows, and whether the cursor is on it."""

    text: str
    has_cursor: bool


class Extent(NamedTuple):
    """How much of an app a read takes in."""

    offscreen: bool = False
    """Whether what is scrolled out of view is read too."""
    whole: bool = False
    """Whether the limits that keep a read quick are raised, as far as the driver can."""
    around: int = 0
    """In a list too long to read, the row around which to read. -1 is the last."""


IN_VIEW, BEYOND_VIEW, WHOLE = Extent(), Extent(offscreen=True), Extent(offscreen=True, whole=True)


class Cover(NamedTuple):
    """Something that an app has drawn over one of its own elements."""

    keys: frozenset[str]
    """The keys of the objects that make up the cover."""
    is_sure: bool
    """If not, it may be a layer that lets clicks through, or the element's own decoration."""
    is_at_edge: bool = False
    """Whether it is the edge of the element's view, or sticks there, so that scrolling may help."""


ScrollBack = Callable[[], Awaitable[None]]
"""Puts the views that were scrolled back where they were."""


class Controls(Protocol):
    """Acts on the nodes of the latest read. A write returns False if the app turned it down.

    An implementation subclasses this, and so gets the defaults.
    """

    async def is_current(self, node: Node) -> bool:
        """Ask the app again: is this node still as the read gave it?"""

    async def has_focus(self, node: Node) -> bool: ...

    async def cover(self, node: Node, point: Point) -> Cover | None:
        """What lies over a node at a point. None too where the driver cannot tell."""

    async def text_state(self, node: Node) -> TextState:
        """A field's text and selection. A hidden field's text is bullets."""

    async def press(self, node: Node) -> bool: ...
    async def perform(self, node: Node, action: str) -> bool: ...
    async def focus(self, node: Node) -> bool: ...
    async def select(self, node: Node) -> bool: ...
    async def set_text(self, node: Node, text: str) -> bool: ...
    async def caret_to_end(self, node: Node) -> bool: ...
    async def set_number(self, node: Node, number: float) -> bool: ...
    async def number_range(self, node: Node) -> tuple[float, float] | None: ...
    async def reveal(self, node: Node) -> bool: ...

    # Where a driver lacks one of these, the engine uses keys and the pointer, or says so.

    async def insert_text(self, node: Node, text: str) -> bool:
        return False

    async def select_text(self, node: Node, start: int, end: int) -> bool:
        return False

    async def set_caret(self, node: Node, offset: int) -> bool:
        return False

    async def number_step(self, node: Node) -> float | None:
        """How much an arrow key changes a spin button's number, if the app tells."""
        return None

    async def options(self, node: Node) -> list[str]:
        return []

    async def choose(self, node: Node, index: int) -> bool:
        return False

    async def scroll(self, node: Node, direction: Direction, pages: float) -> bool:
        return False

    async def go_to_cell(self, sheet: Node, row: int, column: int) -> bool:
        return False

    async def cell_state(self, sheet: Node, row: int, column: int) -> CellState:
        return CellState("", has_cursor=False)

    async def peek(self, node: Node) -> ScrollBack | None:
        """Scroll a node into view, if that can be undone. None if nothing was scrolled."""
        return None

    async def scrollback(self, terminal: Node) -> str | None:
        """All of a terminal's text, read by scrolling and scrolling back. None if it cannot be."""
        return None


class AppAccess(Protocol):
    """One app's accessibility."""

    quirks: Quirks
    events: int
    """How many changes the app has announced."""
    significant_events: int
    """How many of those were more than an animation's."""

    @property
    def controls(self) -> Controls: ...

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        """The application node, with the window that takes the keys as its first child.

        With `toolkit_ids`, nodes have those, and a container that has one may be kept for it.
        """

    async def catch_up(self) -> None:
        """Return once the app has answered, and so its events up to now have arrived."""

    def is_working(self) -> bool:
        """Whether the app is using the processor at this instant."""

    async def next_event(self, seconds: float) -> bool:
        """Wait for a significant event; False if none came."""


@runtime_checkable
class Animated(Protocol):
    """An `AppAccess` that can read its progress bars and spinners again by themselves."""

    def animations(self) -> list[Rect]:
        """Their boxes. Empty if anything else has announced a change since the last read."""

    async def reread_animations(self, windows: Sequence[Window]) -> Node:
        """The tree of the last read, with those as they are now."""


class Accessibility(Protocol):
    """The apps that have a tree, and the way to each."""

    async def apps(self, *, ping: bool = False) -> list[App]:
        """The apps that have a tree. Only with `ping` is `responding` up to date."""

    async def access(self, app: App) -> AppAccess:
        """An app's accessibility. For an app with no tree, it reads the bare windows."""


@dataclass(frozen=True)
class Pacing:
    """How `Gestures` must space and bound a platform's events."""

    keys_per_flush: int | None = None
    """The most keys that are sent before the app is waited for. None means no limit."""
    notches_per_flush: int | None = None
    holds_clicks: bool = False
    """Whether the app is waited for between a press and its release. If not, they go as one."""
    flushes_drag_steps: bool = False
    """Whether the app is waited for at each point of a drag."""
    confines_drags: bool = False
    """Whether a drag must end over the app's own window."""
    move_flushes: bool = False
    """Whether `move`, outside a drag, ends by waiting for the app itself."""


BeforeKey = Callable[[], Awaitable[None]]
"""Devices await this before each key goes down. It raises to stop them."""


class Devices(Protocol):
    """A platform's raw pointer and keyboard, aimed at one window. `Gestures` drives them.

    An implementation subclasses this, and so gets the defaults.
    """

    pacing: Pacing = Pacing()

    async def is_under(self, point: Point) -> bool:
        """Whether a pointer event at that point would reach the window's app."""

    async def has_focus(self) -> bool:
        """Whether a key would reach the window's app."""

    async def move(self, point: Point) -> None: ...

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        """Put a button down (True) and up (False) at the pointer, with no wait in between."""

    async def notch(self, direction: Direction) -> None:
        """Turn the wheel by one step at the pointer."""

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        """Hold a modifier for the pointer's events, or let it go."""

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        """Press a chord and release it."""

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None: ...

    async def flush(self) -> None:
        """Return once the app has the events that were sent so far."""

    async def is_reserved(self, chord: Chord) -> bool:
        """Whether the desktop is known to take a chord for itself, so that no app gets it."""
        return False

    async def interrupt_focus(self) -> None:
        """Tell the window that it has lost the keyboard and got it back. A field then commits."""
        return

    async def check_text(self, text: str) -> None:
        """Raise if any of this text for a field could not be typed. By default all can."""
        return

    @property
    def has_borrowed_keys(self) -> bool:
        """Whether `press` or `type` has changed the keymap to get keys that it lacked."""
        return False

    async def restore_keyboard(self) -> None:
        """Undo what `press` or `type` changed in the keymap. By default that is nothing."""
        return


class Arrangement(NamedTuple):
    """The focus, the stacking order and the pointer: what a person expects to find as it was."""

    active: int | None
    stacking: tuple[int, ...]
    pointer: Point | None
    """The pointer's position, or None where the desktop does not tell."""


class Input(Protocol):
    """The keyboard focus, the stacking order and the devices."""

    def check_key(self, chord: Chord) -> None:
        """Raise `BadArgument` if there is no such key."""

    async def self_test(self, *, send: bool) -> str:
        """What works, or an error that says what does not. With `send` it uses real input."""

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        """The devices for a window: `addressed` ones send to it alone, the others are real."""

    async def lend_focus(self, window: Window) -> None:
        """Let a window believe that it has the keyboard, which stays where it is."""

    async def activate(self, window: Window) -> None: ...
    async def arrangement(self) -> Arrangement: ...
    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None: ...


class UserActivity(Protocol):
    """When the person last used the keyboard or the pointer."""

    def watching(self) -> AbstractAsyncContextManager[None]:
        """Tell the person's input from Deskhand's own for as long as this is open."""

    async def idle_seconds(self) -> float:
        """The time since the person last used a device; 0 while they hold a key or button."""

    async def seconds_since_click(self) -> float:
        """The time since the person was last seen to press a pointer button."""


class Picture(Protocol):
    """A window's pixels. Two are equal when every pixel is."""

    def image(self) -> Image: ...

    def part(self, box: Rect) -> Image:
        """The pixels in a box, which is black where it lies outside the picture."""

    def difference(self, other: Self) -> Rect | None:
        """The box around the pixels that differ in two pictures of one size."""


class Screen(Protocol):
    """The windows, the displays and their pixels."""

    async def windows(self, pid: int | None = None) -> list[Window]:
        """The apps' windows from the top down. With a pid, that app's alone, and its popups."""

    async def everything(self) -> list[Window]:
        """All that is on the screen from the top down, with popups and unmanaged windows."""

    async def monitors(self) -> list[Monitor]: ...

    async def capture_area(self, area: Rect) -> Picture:
        """The pixels that a person sees in an area."""

    async def capture(self, window: Window) -> Picture | None:
        """The window's `bounds`, or None. Without `COVERED_CAPTURE`, covered parts are black."""


class Subwindow(NamedTuple):
    """A widget's place, which the desktop knows because the widget is a window of its own."""

    box: Rect
    parts: tuple[Rect, ...] = ()
    """The whole boxes of those that lie directly in it, though it may cut them off."""

    def moved(self, dx: int, dy: int) -> "Subwindow":
        return Subwindow(self.box.moved(dx, dy), tuple(part.moved(dx, dy) for part in self.parts))


@runtime_checkable
class HasSubwindows(Protocol):
    """A `Screen` that knows where the widgets of some toolkits are."""

    async def subwindows(self, window: Window) -> list[Subwindow]:
        """The window and all that show in it. None at all if its toolkit draws them as one."""


class WindowAction(StrEnum):
    MAXIMIZE = auto()
    MINIMIZE = auto()
    RESTORE = auto()
    RAISE = auto()
    CLOSE = auto()


class WindowManager(Protocol):
    """Asks the desktop for what a title bar's buttons and a window's edges do. It only asks."""

    async def maximize(self, window: Window) -> None: ...
    async def minimize(self, window: Window) -> None: ...
    async def close(self, window: Window) -> None: ...

    async def restore(self, window: Window) -> None:
        """Bring a minimized window back, or give any other its own size again."""

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        """Put its frame's top left corner at a point, and give its content a size."""


class Copy(NamedTuple):
    """The last time that something was put on the clipboard."""

    at: float
    pid: int | None
    """The process that did it, where the desktop tells."""


class Clipboard(Protocol):
    async def last_copy(self) -> Copy | None:
        """None if there has been none since the driver was opened."""

    async def text(self) -> str | None:
        """None if it holds no text."""

    def holding(self, text: str, reader: Window) -> AbstractAsyncContextManager[Callable[[], bool]]:
        """Hold a text for a window to paste, then put back all that was there.

        What it gives says whether the text has been fetched.
        """


class Cursor(Protocol):
    """The agent's visible cursor. None of this ever holds an action up."""

    def point_at(self, point: Point, *, pulse: bool = False) -> None: ...
    def hide(self) -> None: ...
    def hidden(self) -> AbstractAsyncContextManager[None]: ...


class NoCursor:
    """The cursor of a desktop on which none can be drawn."""

    def point_at(self, point: Point, *, pulse: bool = False) -> None:
        """Do nothing."""

    def hide(self) -> None:
        """Do nothing."""

    def hidden(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()


class Driver(Protocol):
    """One desktop.

    Only its async methods wait for anything, and each has a deadline. A desktop that has gone, or
    gives no answer, is raised as `NoDesktop`.
    """

    @property
    def name(self) -> str:
        """Which desktop this is, for `doctor` and for refusals."""

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        """What it cannot do here, each with the reason. The engine refuses or does without."""

    @property
    def no_tree_advice(self) -> str:
        """A sentence on how to turn an app's tree on here. Empty if there is no way."""

    async def findings(self) -> Sequence[Finding]:
        """What `doctor` says of this platform, such as its permissions. It changes nothing."""

    async def recent_apps(self) -> Sequence[AppUse]: ...

    async def is_composing(self) -> bool:
        """Whether an input method is known to be turning typed keys into other characters."""

    @property
    def cursor(self) -> Cursor: ...
    @property
    def accessibility(self) -> Accessibility: ...
    @property
    def input(self) -> Input: ...
    @property
    def screen(self) -> Screen: ...
    @property
    def activity(self) -> UserActivity: ...

    @property
    def window_manager(self) -> WindowManager | None:
        """None where `unsupported` says so."""

    @property
    def clipboard(self) -> Clipboard | None:
        """None where `unsupported` says so."""

    @property
    def is_connected(self) -> bool:
        """Whether the connection stands, as far as is known. If not, open a new driver."""

    async def close(self) -> None: ...
