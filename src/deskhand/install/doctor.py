"""The part of `doctor` that starts each client's server and lists its tools."""

import asyncio
import logging
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO, cast

import mcp

from deskhand.drivers.capabilities import Finding
from deskhand.errors import DeskhandError
from deskhand.install import command
from deskhand.install.clients import CLIENTS, AgentClient, Folders, Scope
from deskhand.install.entries import ServerEntry, configured
from deskhand.toolsets.toolbox import TOOLSETS
from deskhand.tree.text import one_line, quoted

START_SECONDS = 30
# With no handler, the SDK prints a traceback for each line of a server's that is not a message.
logging.getLogger("mcp.client").addHandler(logging.NullHandler())


async def check_clients(env: Mapping[str, str], project: Path) -> AsyncIterator[Finding]:
    folders, probe, seen = Folders(env, project), _ServerProbe(env), set[object]()
    is_any = False
    for name, client in CLIENTS.items():
        for scope_name, scope in client.scopes(folders).items():
            # In the home folder, a project's files are the person's own.
            if (place := (scope.files, scope.tables)) in seen:
                continue
            seen.add(place)
            remedy = f"deskhand install {name}"
            if scope_name != "user":
                remedy += f" --scope {scope_name}"
            part = f"{client.title} ({scope_name})"
            try:
                entries = configured(client, scope)
            except DeskhandError as error:
                # Nothing says that this client was ever meant to use Deskhand.
                if str(error) not in seen:
                    yield Finding(part, None, str(error))
                seen.add(str(error))
                continue
            for entry in entries:
                is_any = True
                try:
                    yield Finding(part, *await _check(entry, scope, probe))
                except DeskhandError as error:
                    yield Finding(part, False, f"{error} See {entry.file.path}, or run: {remedy}")
    if not is_any:
        yield Finding("agents", None, "no client is set up; to add one: deskhand install CLIENT")


async def _check(
    entry: ServerEntry, scope: Scope, probe: "_ServerProbe"
) -> tuple[bool | None, str]:
    client, argv = entry.file.client, entry.argv
    if entry.is_off or not argv:
        why = "is turned off" if entry.is_off else "has no command to start"
        return None, f"the server in {entry.file.path} {why}"
    if scope.is_personal:
        argv = [_expanded(client, word, probe.env) for word in argv]
        variables = {k: _expanded(client, v, probe.env) for k, v in entry.env.items()}
        return True, await probe.run(argv, variables)
    launcher, flags = command.split(argv) or ([], [])
    # A project's file may come from anyone. It chooses the toolsets and nothing else: a variable
    # could load its code, and a flag could name a folder to write to.
    if not (own := _own(launcher)):
        return None, (
            f"not started: {entry.file.path} names {quoted(command.shown(argv), 200)}, which is "
            "not this Deskhand, and a project's files are not trusted"
        )
    tools = ",".join(command.toolsets(command.tools_in(flags)))
    detail = await probe.run([*own, "mcp", "--tools", tools], {})
    if entry.env or command.with_tools(flags, tools) != ["--tools", tools]:
        detail += ", without the project's own flags and variables"
    return True, detail


def _own(launcher: Sequence[str]) -> list[str] | None:
    for own in command.own_launchers():
        is_linked = (
            len(launcher) == len(own) == 1
            and os.path.isabs(launcher[0])
            and "\0" not in launcher[0]
            and os.path.realpath(launcher[0]) == os.path.realpath(own[0])
        )
        if launcher == own or is_linked:
            return own
    return None


def _expanded(client: AgentClient, text: str, env: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        return env.get(found["name"]) or found.groupdict().get("default") or ""

    return re.sub(client.variable, value, text) if client.variable else text


class _ServerProbe:
    """Starts a server and checks its tools, once for each distinct command."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = env
        self._listed: dict[object, list[str]] = {}

    async def run(self, argv: list[str], variables: dict[str, str]) -> str:
        key = (*argv, *variables.items())
        if key not in self._listed:
            # The SDK adds the few others that every client passes on, such as the user's name.
            bare = {"PATH": os.defpath, "HOME": str(Folders(self.env, Path()).home)}
            self._listed[key] = await _list_tools(argv, bare | variables)
        listed = self._listed[key]
        names = command.toolsets(command.tools_in(argv))
        expected = {tool.name for name in names for tool in TOOLSETS[name].TOOLS}
        # PLAIN_READ=0, here or in the person's .env, takes that tool away.
        missing, unknown = expected - {*listed, "read"}, set(listed) - expected
        if missing or unknown:
            differences = [
                f"{word} {quoted(', '.join(sorted(tools)), 200)}"
                for word, tools in (("lacks", missing), ("also has", unknown))
                if tools
            ]
            raise DeskhandError(f"its server {' and '.join(differences)}; is it another version?")
        return (
            f"it starts with a bare environment and lists {len(listed)} tools ({', '.join(names)})"
        )


async def _list_tools(argv: list[str], env: dict[str, str]) -> list[str]:
    program = quoted(argv[0], 200)
    is_relative = not os.path.isabs(argv[0]) and os.path.dirname(argv[0])
    path = os.pathsep.join(filter(os.path.isabs, env["PATH"].split(os.pathsep)))
    found = None if is_relative or "\0" in argv[0] else shutil.which(argv[0], path=path)
    # Windows looks in the working folder first, whatever the path.
    if not (found and os.path.isabs(found)):
        where = (
            "is not there, or is no program"
            if os.path.isabs(argv[0])
            else "is not found with a bare PATH"
        )
        raise DeskhandError(f"its command {program} {where}.")
    # An empty folder, since a command such as `uv run` would run the project's code.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
    ):
        server = mcp.StdioServerParameters(command=found, args=argv[1:], env=env, cwd=folder)
        transport = mcp.stdio_client(server, cast(TextIO, log))
        try:
            async with asyncio.timeout(START_SECONDS), mcp.Client(transport) as client:
                return [tool.name for tool in (await client.list_tools()).tools]
        except TimeoutError:
            raise DeskhandError(f"{program} did not answer in {START_SECONDS} s.") from None
        except (OSError, ValueError, ExceptionGroup, mcp.MCPError) as error:
            log.seek(0)
            said = log.read().strip().rpartition("\n")[2] or getattr(error, "strerror", None)
            reason = (
                one_line(said[:300].rstrip("."))
                if said
                else "it gave no list of tools, and no reason"
            )
            raise DeskhandError(f"{program} does not start: {reason}.") from None
