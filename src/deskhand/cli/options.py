"""The flags that several commands share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cyclopts import Parameter

from deskhand.engine.session import Session
from deskhand.errors import BadArgument
from deskhand.settings import Settings
from deskhand.specs.config import BROWSER_TRACES, Config, load_config
from deskhand.toolsets.toolbox import Toolbox
from deskhand.trace.writer import Trace


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    input: str | None = None
    """When the real pointer and keyboard may be used: background, polite or takeover."""
    judge: str | None = None
    """local, or jev to ask the hosted judge what the local one leaves unsure."""
    trace: str | None = None
    """A folder in which to record what happens, or off."""
    config: Path | None = None
    """The project's config file."""

    def load(self) -> Config:
        config = load_config(os.environ, Path.cwd(), self.config)
        Settings.choose(config.env, private=False, input=self.input)
        return config

    def open_trace(self, configured: str | None = None) -> Trace | None:
        folder = self.trace or configured or "off"
        if folder in BROWSER_TRACES:
            raise BadArgument(f'--trace takes a folder or off, not "{folder}".')
        return None if folder == "off" else Trace(Path(folder))

    def toolbox(self, toolsets: Sequence[str], *, headless: bool = False) -> Toolbox:
        env = self.load().env
        return Toolbox(
            toolsets,
            lambda: Session.open(env, self.input, headless=headless),
            env,
            judge=self.judge,
            trace=self.open_trace(),
        )


DEFAULTS = Options()
