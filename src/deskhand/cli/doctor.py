"""`deskhand doctor`."""

import asyncio
import os
from pathlib import Path

from deskhand.cli.options import DEFAULTS, Options
from deskhand.drivers.capabilities import Finding
from deskhand.engine import check_desktop
from deskhand.install.doctor import check_clients

_MARKS = {True: "ok  ", False: "FAIL", None: "note"}


def doctor(*, self_test: bool = False, options: Options = DEFAULTS) -> int:
    """Check each part that Deskhand needs, and say how to mend it.

    Args:
        self_test: Also fill, type and save a temporary file in the system's own editor, and write
            a report with no private content, to attach to a bug report.
    """
    config = options.load()
    choices, findings = config.completed(options.choices), list[Finding]()

    def tell(finding: Finding) -> None:
        findings.append(finding)
        print(f"{_MARKS[finding.ok]}  {finding.part}: {finding.detail}", flush=True)

    async def check() -> None:
        for found in (check_desktop(config.env, choices), check_clients(os.environ, Path.cwd())):
            async for finding in found:
                tell(finding)

    asyncio.run(check())
    if self_test:
        from deskhand.cli.self_test import self_test as try_editor

        for finding in try_editor(config.env, choices.input, list(findings)):
            tell(finding)
    return int(any(finding.ok is False for finding in findings))
