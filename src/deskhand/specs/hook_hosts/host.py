"""Loads a Python hooks file and answers calls to it, a JSON line each: `host.py FILE CHANNEL`.

The channel is a socket's descriptor or, on Windows, the name of a pipe.
"""

import asyncio
import importlib.util
import inspect
import io
import json
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any


def load(file: Path) -> ModuleType:
    sys.path.insert(0, str(file.parent))
    spec = importlib.util.spec_from_file_location("hooks", file)
    assert spec
    assert spec.loader
    module = sys.modules["hooks"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def call(runner: asyncio.Runner, hook: Any, arguments: dict[str, Any]) -> Any:
    """Call a hook with whichever of the arguments it names, and wait for it if it is async."""
    wanted = inspect.signature(hook).parameters
    takes_all = any(p.kind is p.VAR_KEYWORD for p in wanted.values())
    value = hook(**{name: v for name, v in arguments.items() if takes_all or name in wanted})
    return runner.run(value) if inspect.iscoroutine(value) else value


def main(file: Path, channel: io.FileIO) -> None:
    module = None
    with asyncio.Runner() as runner:
        for line in io.BufferedReader(channel):
            request = json.loads(line)
            try:
                module = module or load(file)
                hook = getattr(module, request["hook"], None)
                value = call(runner, hook, request["arguments"]) if hook else None
                reply = json.dumps({"value": value}, default=os.fspath)
            except Exception as error:  # Whatever the hook raises is its author's to read.
                traceback.print_exc()
                reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
            sys.stdout.flush()
            unsent = reply.encode() + b"\n"
            while unsent:
                unsent = unsent[channel.write(unsent) :]


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    for stream in (sys.stdout, sys.stderr):
        # Deskhand has to read a secret in order to mask it.
        assert isinstance(stream, io.TextIOWrapper)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    _, file, channel = sys.argv
    main(Path(file), io.FileIO(int(channel) if channel.isdigit() else channel, "r+"))
