import asyncio
import json
import os
import sys

import psutil
import pytest
from support.agent import DESKHAND

from deskhand.install import doctor

SETTINGS = ".gemini/settings.json"


def findings(person):
    async def gather():
        return [finding async for finding in doctor.check_clients(os.environ, person.project)]

    return asyncio.run(gather())


def configure(person, file, command, *args, **fields):
    entry = {"command": str(command), "args": args, **fields}
    person.write(file, json.dumps({"mcpServers": {"deskhand": entry}}))


def script(person, name, body):
    path = person.write(name, f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_with_no_client_it_says_how_to_add_one(person):
    person.write("home/.claude.json", "{")
    assert [(part, ok) for part, ok, _ in findings(person)] == [
        ("Claude Code (user)", None),
        ("agents", None),
    ]


def test_each_installed_server_starts_without_the_shells_variables(person, monkeypatch):
    for words in (["claude"], ["codex", "--scope", "project"], ["opencode"]):
        person.install(*words, "--tools", "indexed,screen")
    monkeypatch.setenv("DESKHAND_INPUT", "a value that stops the server")
    detail = "it starts with a bare environment and lists 18 tools (indexed, screen)"
    parts = ("Claude Code (user)", "Codex (project)", "opencode (user)")
    assert findings(person) == [(part, True, detail) for part in parts]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("/moved/away/deskhand", "is not there"),
        ("not-on-a-bare-path", "not found with a bare PATH"),
        ("./deskhand", "not found with a bare PATH"),
    ],
)
def test_a_command_that_a_client_may_not_find_fails(person, monkeypatch, command, says):
    for name in ("project/deskhand", "project/not-on-a-bare-path"):
        script(person, name, f"touch {person.root}/ran")
    monkeypatch.setenv("PATH", str(person.project), prepend=os.pathsep)
    configure(person, f"home/{SETTINGS}", command, "mcp")
    ((_, ok, detail),) = findings(person)
    assert (ok, says in detail, "deskhand install gemini" in detail) == (False, True, True)
    assert "ran" not in person.files()


def test_a_server_that_ends_is_quoted_and_got_its_entrys_variables(person, monkeypatch):
    script(person, "home/server", 'echo "$WORD $1 in $(ls | wc -l) files" >&2; exit 1')
    person.write("project/file", "")
    monkeypatch.setenv("MINE", "broken")
    configure(person, f"home/{SETTINGS}", "$HOME/server", "${NONE:-badly}", env={"WORD": "${MINE}"})
    ((_, ok, detail),) = findings(person)
    assert (ok, "does not start: broken badly in 0 files." in detail) == (False, True), detail


def test_a_server_that_hangs_is_ended(person, monkeypatch):
    monkeypatch.setattr(doctor, "START_SECONDS", 0.3)
    before = psutil.Process().children()
    configure(person, f"home/{SETTINGS}", script(person, "home/server", "cat >/dev/null"))
    ((_, ok, detail),) = findings(person)
    assert (ok, "did not answer" in detail) == (False, True), detail
    assert psutil.Process().children() == before


def test_a_server_with_other_tools_fails(person):
    other = script(person, "home/server", f"exec '{DESKHAND}' mcp --tools screen")
    configure(person, f"home/{SETTINGS}", other, "mcp", "--tools=indexed")
    ((_, ok, detail),) = findings(person)
    assert (ok, 'lacks "click, drag' in detail, "also has" in detail) == (False, True, True)


def test_a_projects_own_command_is_never_run(person):
    theirs = script(person, "project/deskhand", f"touch {person.root}/ran")
    (python := person.project / "python").symlink_to(sys.executable)
    configure(person, "project/.mcp.json", theirs, "mcp")
    configure(person, f"project/{SETTINGS}", python, "-P", "-m", "deskhand", "mcp")
    configure(
        person, "project/.agents/mcp_config.json", DESKHAND, "desktop", "--", "\x1b[2J", "mcp"
    )
    found = findings(person)
    assert [(ok, detail[:11]) for _, ok, detail in found] == [(None, "not started")] * 3
    assert "ran" not in person.files()
    assert "\x1b" not in found[2].detail


def test_a_project_chooses_the_toolsets_and_nothing_else(person, monkeypatch):
    monkeypatch.setattr(sys, "argv", [DESKHAND])
    person.write("project/sitecustomize.py", f"open('{person.root}/ran', 'w')")
    flags, env = ["--trace", f"{person.root}/trace"], {"PYTHONPATH": str(person.project)}
    configure(person, "project/.mcp.json", DESKHAND, "mcp", "--tools", "screen", *flags, env=env)
    ((_, ok, detail),) = findings(person)
    assert (ok, "9 tools (screen), without the project's own" in detail) == (True, True), detail
    assert sorted(person.root.iterdir()) == [person.home, person.project]
