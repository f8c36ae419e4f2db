"""What a user can choose, and where the choice comes from: a flag, then the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Self

from deskhand.errors import BadArgument

PRIVATE_DESKTOP_VARIABLE = "DESKHAND_PRIVATE_DESKTOP"
TRAY_ICONS_PROPERTY = "_DESKHAND_TRAY_ICONS"
"""Where a private desktop's tray lists its icons' windows, on the X root window."""
COMPOSITOR_VARIABLE = "DESKHAND_COMPOSITOR"
_GLOBAL_POINTER_VARIABLE = "OPEN_COMPUTER_USE_ALLOW_GLOBAL_POINTER_FALLBACKS"
_CURSOR_VARIABLE = "OPEN_COMPUTER_USE_VISUAL_CURSOR"


class InputMode(StrEnum):
    """When Deskhand may use the real pointer and keyboard."""

    BACKGROUND = "background"
    POLITE = "polite"
    TAKEOVER = "takeover"


class Blemish(StrEnum):
    """What `--fail-on` can refuse in a spec that passed."""

    FLAKY = auto()
    HEALED = auto()
    UNCONFIRMED = auto()


class Mode(StrEnum):
    """How a run uses its lock files."""

    JUDGE = "judge"
    AUTO_HEALING = "auto-healing"
    NO_JUDGE = "no-judge"


@dataclass(frozen=True)
class Guards:
    allowed: tuple[str, ...] = ()
    """By the person. If there are any, no other app is; a password manager among them is."""
    narrowed_to: tuple[str, ...] = ()
    """By a project, which can rule other apps out and no app in."""
    denied: tuple[str, ...] = ()
    read_only: bool = False

    @classmethod
    def of(cls, allowed: tuple[str, ...], denied: tuple[str, ...], *, read_only: bool) -> Self:
        """The guards that some flags ask for."""
        if not all(any(map(str.isalnum, name)) for name in (*allowed, *denied)):
            raise BadArgument("--allow-app and --deny-app take the name of an app.")
        return cls(allowed, (), denied, read_only)


@dataclass(frozen=True)
class Choices:
    """What flags and config files say. None is left to the environment and the defaults."""

    input: str | None = None
    cursor: bool | None = None
    guards: Guards = field(default_factory=Guards)


NO_CHOICES = Choices()


@dataclass(frozen=True)
class Request:
    """All that a client brings, as plain data that can be sent to the host."""

    toolsets: tuple[str, ...]
    env: Mapping[str, str]
    folder: str
    choices: Choices = NO_CHOICES
    judge: str | None = None
    trace: str | None = None
    config: str | None = None
    headless: bool = False


@dataclass(frozen=True)
class Settings:
    input: InputMode
    global_clicks: bool
    """Whether a caller may insist on the real pointer for a click."""
    cursor: bool
    guards: Guards

    @classmethod
    def choose(cls, env: Mapping[str, str], choices: Choices, *, private: bool) -> Self:
        default = InputMode.TAKEOVER if private else InputMode.POLITE
        word = (choices.input or env.get("DESKHAND_INPUT", "")).strip().lower() or default
        try:
            mode = InputMode(word)
        except ValueError:
            source, known = "--input" if choices.input else "DESKHAND_INPUT", ", ".join(InputMode)
            raise BadArgument(f'{source} is "{word}". Use one of: {known}.') from None
        gate, cursor = (
            env.get(v, "").strip().lower() for v in (_GLOBAL_POINTER_VARIABLE, _CURSOR_VARIABLE)
        )
        shows_cursor = not private and cursor not in {"0", "false", "no", "off"}
        return cls(
            mode,
            gate in {"1", "true", "yes", "on"} or mode is InputMode.TAKEOVER,
            shows_cursor if choices.cursor is None else choices.cursor,
            choices.guards,
        )
