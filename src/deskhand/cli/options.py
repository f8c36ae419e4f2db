"""The flags that several commands share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from cyclopts import Parameter

from deskhand.engine.session import Session
from deskhand.settings import Settings
from deskhand.toolsets.toolbox import Toolbox


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    input: str | None = None
    """When the real pointer and keyboard may be used: background, polite or takeover."""

    def toolbox(self, toolsets: Sequence[str]) -> Toolbox:
        Settings.choose(os.environ, private=False, input=self.input)
        return Toolbox(toolsets, lambda: Session.open(os.environ, self.input))


DEFAULTS = Options()
