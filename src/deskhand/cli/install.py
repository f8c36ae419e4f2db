"""`deskhand install`."""

import os
from pathlib import Path

from deskhand.cli.options import Switch
from deskhand.errors import BadArgument, did_you_mean
from deskhand.install import command, plans
from deskhand.install.changes import apply_change, check_writable
from deskhand.install.clients import CLIENTS, Folders
from deskhand.tree.text import quoted

_DONE = {"add": "Added", "update": "Updated", "remove": "Removed", "keep": "Kept"}


def install(
    client: str,
    /,
    *,
    scope: str = "user",
    tools: str | None = None,
    headless: bool | None = None,
    dry_run: Switch = False,
    remove: Switch = False,
) -> None:
    """Add Deskhand's MCP server and its skill to an agent's client.

    Args:
        client: claude, codex, gemini, opencode or antigravity.
        scope: user, for all your projects; project, in this folder's files; or, for claude, local:
            for you alone, in this project.
        tools: The toolsets to offer, with commas between: steps, indexed, screen. Without it, a
            new server offers steps and one that is there keeps its own.
        headless: Give the agent a private desktop, so that it never touches yours.
        dry_run: Say what would change, and change nothing.
        remove: Take the server and the skill away again.
    """
    if not (chosen := CLIENTS.get(client.strip().lower())):
        raise BadArgument(
            f"Unknown client {quoted(client)}.{did_you_mean(client, CLIENTS)} "
            f"Use: {', '.join(CLIENTS)}."
        )
    folders, scope = Folders(os.environ, Path.cwd()), scope.strip().lower()
    if scope not in (scopes := chosen.scopes(folders)):
        raise BadArgument(f"{chosen.title} has no scope {quoted(scope)}. Use: {', '.join(scopes)}.")
    if remove and (tools, headless) != (None, None):
        raise BadArgument(
            "--remove takes the whole server away. To change it, use --tools alone, or --headless."
        )

    if remove:
        changes = plans.plan_removal(chosen, scopes[scope], folders)
    else:
        names = None if tools is None else ",".join(command.toolsets(tools))
        changes = plans.plan_install(
            chosen, scopes[scope], command.stable_launcher(), names, headless
        )
    check_writable(changes)
    for change in changes:
        if not dry_run:
            apply_change(change)
        print(f"Would {change.verb}" if dry_run else _DONE[change.verb], change.what)

    if not changes:
        print(f"{chosen.title} has no Deskhand in the scope {scope}.")
    elif not any(change.writes for change in changes):
        print("Nothing to change.")
    elif not dry_run:
        print(f"Restart {chosen.title}. {'' if remove else chosen.hints.get(scope, '')}".strip())
