"""What a user can choose, and where the choice comes from: a flag, then the environment."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from deskhand.errors import BadArgument

PRIVATE_DESKTOP_VARIABLE = "DESKHAND_PRIVATE_DESKTOP"
GLOBAL_POINTER_VARIABLE = "OPEN_COMPUTER_USE_ALLOW_GLOBAL_POINTER_FALLBACKS"


class InputMode(StrEnum):
    """When Deskhand may use the real pointer and keyboard."""

    BACKGROUND = "background"
    POLITE = "polite"
    TAKEOVER = "takeover"


@dataclass(frozen=True)
class Settings:
    input: InputMode = InputMode.POLITE
    global_clicks: bool = False
    """Whether a caller may insist on the real pointer for a click."""

    @classmethod
    def choose(cls, env: Mapping[str, str], *, private: bool, input: str | None = None) -> Self:
        default = InputMode.TAKEOVER if private else InputMode.POLITE
        word = (input or env.get("DESKHAND_INPUT", "")).strip().lower() or default
        try:
            mode = InputMode(word)
        except ValueError:
            source = "--input" if input else "DESKHAND_INPUT"
            raise BadArgument(
                f'{source} is "{word}". Use one of: {", ".join(InputMode)}.'
            ) from None
        allowed = env.get(GLOBAL_POINTER_VARIABLE, "").strip().lower() in {"1", "true", "yes", "on"}
        return cls(mode, allowed or mode is InputMode.TAKEOVER)
