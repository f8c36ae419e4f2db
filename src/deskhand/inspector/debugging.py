"""`run --debug`: the inspector, opened on each attempt that fails, before it is torn down."""

import contextlib
import os
import sys

from deskhand.errors import DeskhandError
from deskhand.inspector.code import yaml_line
from deskhand.inspector.inspection import Inspection
from deskhand.inspector.site import Pause, Site
from deskhand.reports.wording import failure_lines
from deskhand.specs.attempt import Failure
from deskhand.steps.step import SPEC_KINDS
from deskhand.tree.text import one_line


class Debugger:
    """One page for a whole run. It is started at the first failure, and ends with `stack`."""

    def __init__(self, stack: contextlib.AsyncExitStack) -> None:
        self._stack = stack
        self._site = Site()

    async def pause(self, failure: Failure) -> None:
        """Return once the person lets the run go on. What they do there changes no verdict."""
        site, record = self._site, failure.record
        if not site.url:
            await self._stack.enter_async_context(site.serving())
            self._stack.enter_context(site.in_browser(os.environ))
        inspection = Inspection(failure.session, failure.folder, failure.names)
        if failure.app:
            with contextlib.suppress(DeskhandError):
                await inspection.attach(failure.app)
        step = failure.step
        again = yaml_line(step.as_data()) if step and step.kind not in SPEC_KINDS else ""
        pause = Pause(one_line(f"{failure.name}: {record.label}"), failure_lines(record), again)
        site.inspection, site.pause, site.caption = inspection, pause, "Paused at a failure"
        said = (f"Paused at {pause.title}", *pause.lines, f"Inspect it at {site.url}")
        print(*said, sep="\n  ", file=sys.stderr, flush=True)
        try:
            await pause.over.wait()
        finally:
            site.inspection, site.pause, site.caption = None, None, "The run goes on."
