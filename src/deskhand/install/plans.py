"""Works out what installing or removing would change."""

import os
from collections.abc import Sequence

from deskhand.errors import BadFile
from deskhand.install import command, skill
from deskhand.install.changes import InstallChange, Write
from deskhand.install.clients import CLIENTS, AgentClient, Folders, Scope
from deskhand.install.entries import ClientConfig, ServerEntry, candidate_entries, configured
from deskhand.tree.text import quoted


def plan_install(
    client: AgentClient,
    scope: Scope,
    launcher: Sequence[str],
    tools: str | None,
    headless: bool | None = None,
) -> list[InstallChange]:
    """The changes that add or update the server and the skill.

    Without `tools` or `headless`, an entry keeps what it has.
    """
    candidates, changes = candidate_entries(client, scope), []
    for entry in [e for e in candidates if e.fields is not None] or candidates[:1]:
        is_new, before = entry.fields is None, entry.file.text
        flags = [] if is_new else _flags(entry)
        if headless is not None and headless != ("--headless" in flags):
            flags = [*flags, "--headless"] if headless else command.without_headless(flags)
        argv = [*launcher, "mcp", *(command.with_tools(flags, tools) if tools else flags)]
        (entry.create if is_new else entry.change)(argv)
        verb = "add" if is_new else "keep" if entry.file.text == before else "update"
        off = ", which is turned off there" if entry.is_off else ""
        what = f"the server in {_where(entry.file)}{off}: {command.shown(argv)}"
        # Such a file tends to gather keys.
        mode = 0o600 if scope.is_personal else 0o666
        write = Write(entry.file.path, entry.file.text, mode, before)
        changes.append(InstallChange(verb, what, [] if verb == "keep" else [write]))
    return changes + skill.add(scope.skills)


def plan_removal(client: AgentClient, scope: Scope, folders: Folders) -> list[InstallChange]:
    """The changes that remove the server, and the skill unless another client uses it."""
    changes = []
    for entry in configured(client, scope):
        file = entry.file
        before = file.text
        file.drop(entry.keys)
        is_spent = not file.path.is_symlink() and file.text == _text_without_entry(entry)
        write = Write(file.path, None if is_spent else file.text, 0o600, before)
        changes.append(InstallChange("remove", f"the server in {_where(file)}", [write]))
    skill_changes = skill.remove(scope.skills)
    if skill_changes and (others := _other_users(client, scope, folders)):
        return [
            *changes,
            InstallChange("keep", f"the skill in {scope.skills}, for {', '.join(others)}"),
        ]
    return changes + skill_changes


def _flags(entry: ServerEntry) -> list[str]:
    if parts := command.split(entry.argv):
        return parts[1]
    runs = f"runs {quoted(command.shown(entry.argv[:1]))}" if entry.argv else "has no command"
    raise BadFile(
        entry.file.path,
        None,
        f"its server named deskhand {runs}, and is no plain deskhand mcp, so replacing it could "
        "lose something of yours. Edit it by hand, or use --remove first.",
    )


def _text_without_entry(entry: ServerEntry) -> str:
    """What is left of a file that never held anything but this entry."""
    editor = entry.file.client.format
    return editor.drop(editor.put("", entry.keys, {}), entry.keys)


def _other_users(client: AgentClient, scope: Scope, folders: Folders) -> list[str]:
    """The clients that have the server, and take their skills from the same folder."""
    titles = []
    for other in CLIENTS.values():
        for theirs in other.scopes(folders).values():
            is_same = other is client and (theirs.files, theirs.tables) == (
                scope.files,
                scope.tables,
            )
            if is_same or os.path.realpath(theirs.skills) != os.path.realpath(scope.skills):
                continue
            try:
                if configured(other, theirs):
                    titles.append(other.title)
            except BadFile:
                titles.append(other.title)
    return list(dict.fromkeys(titles))


def _where(file: ClientConfig) -> str:
    if not file.path.is_symlink():
        return str(file.path)
    return f"{file.path} (a link to {quoted(os.path.realpath(file.path), 500)})"
