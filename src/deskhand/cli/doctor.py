"""`deskhand doctor`."""

import asyncio
import os
from pathlib import Path

from deskhand.cli.options import DEFAULTS, Options
from deskhand.engine import check_desktop
from deskhand.install.doctor import check_clients

_MARKS = {True: "ok  ", False: "FAIL", None: "note"}


def doctor(*, options: Options = DEFAULTS) -> int:
    """Check each part that Deskhand needs, and say how to mend it. It changes nothing."""

    config = options.load()

    async def run() -> bool:
        failed = False
        for findings in (
            check_desktop(config.env, config.completed(options.choices)),
            check_clients(os.environ, Path.cwd()),
        ):
            async for part, ok, detail in findings:
                print(f"{_MARKS[ok]}  {part}: {detail}", flush=True)
                failed |= ok is False
        return failed

    return int(asyncio.run(run()))
