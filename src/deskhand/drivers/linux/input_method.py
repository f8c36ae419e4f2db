"""Asks IBus whether it would turn the keys that are typed into other characters."""

import asyncio
import contextlib
import shutil
import subprocess
from collections.abc import Mapping

_ANSWER_SECONDS = 2.0


async def is_composing(env: Mapping[str, str]) -> bool:
    """Whether IBus runs with an engine that is more than a keyboard layout."""
    if not (program := shutil.which("ibus", path=env.get("PATH"))):
        return False
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        engine = await asyncio.to_thread(
            subprocess.check_output,
            [program, "engine"],
            env=env,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_ANSWER_SECONDS,
        )
        return not engine.startswith(b"xkb:")
    return False
