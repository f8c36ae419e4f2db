"""The flags that several commands share. It imports nothing heavy."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from deskhand.errors import BadArgument
from deskhand.settings import COMPOSITOR_VARIABLE, Choices, Guards, Request

if TYPE_CHECKING:
    from deskhand.config.loading import Config

Switch = Annotated[bool, Parameter(negative=())]
Repeated = Annotated[list[str] | None, Parameter(negative=(), consume_multiple=False)]
Compositor = Annotated[
    str | None, Parameter(help="What the private desktop runs: x11, or sway for Wayland.")
]


def choose_compositor(name: str | None, *, headless: bool) -> None:
    """Apply --compositor, by setting the variable that every private desktop goes by."""
    if name is not None:
        if not headless:
            raise BadArgument("--compositor chooses a private desktop. Add --headless.")
        from deskhand.headless import desktop

        os.environ[COMPOSITOR_VARIABLE] = desktop.choose_compositor(name, os.environ)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    input: str | None = None
    """When the real pointer and keyboard may be used: background, polite or takeover."""
    allow_app: Repeated = None
    """Allow only the apps named so, even a password manager. Repeatable."""
    deny_app: Repeated = None
    """Never read or touch this app. Repeatable."""
    read_only: Switch = False
    """Send no input, and launch nothing."""
    cursor: bool | None = None
    """Show the agent's cursor. On by default, except on a private desktop."""
    judge: str | None = None
    """local, or jev to ask the hosted judge what the local one leaves unsure."""
    trace: str | None = None
    """A folder in which to record what happens, or off."""
    config: str | None = None
    """The project's config file."""

    @property
    def choices(self) -> Choices:
        allowed, denied = tuple(self.allow_app or ()), tuple(self.deny_app or ())
        return Choices(
            self.input, self.cursor, Guards.of(allowed, denied, read_only=self.read_only)
        )

    def request(self, toolsets: Sequence[str], *, headless: bool = False) -> Request:
        shared = self.choices, self.judge, self.trace, self.config
        return Request(tuple(toolsets), dict(os.environ), os.getcwd(), *shared, headless)

    def load(self) -> "Config":
        from deskhand.config.loading import load_config

        return load_config(os.environ, Path.cwd(), Path(self.config) if self.config else None)


DEFAULTS = Options()
