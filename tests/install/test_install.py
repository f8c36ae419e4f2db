import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.agent import DESKHAND

from deskhand.cli import install

PLAIN = {"command": DESKHAND, "args": ["mcp"]}
CLAUDE = {"mcpServers": {"deskhand": {"type": "stdio", **PLAIN}}}
CODEX = {"mcp_servers": {"deskhand": PLAIN}}
USUAL = {"mcpServers": {"deskhand": PLAIN}}
OPENCODE = {"mcp": {"deskhand": {"type": "local", "command": [DESKHAND, "mcp"]}}}
PLACES = [
    ("claude", "user", "home/.claude.json", "home/.claude", CLAUDE),
    ("claude", "project", "project/.mcp.json", "project/.claude", CLAUDE),
    ("codex", "user", "home/.codex/config.toml", "home/.agents", CODEX),
    ("codex", "project", "project/.codex/config.toml", "project/.agents", CODEX),
    ("gemini", "user", "home/.gemini/settings.json", "home/.agents", USUAL),
    ("gemini", "project", "project/.gemini/settings.json", "project/.agents", USUAL),
    ("opencode", "user", "home/.config/opencode/opencode.json", "home/.agents", OPENCODE),
    ("opencode", "project", "project/opencode.json", "project/.agents", OPENCODE),
    ("antigravity", "user", "home/.gemini/config/mcp_config.json", "home/.gemini/config", USUAL),
    ("antigravity", "project", "project/.agents/mcp_config.json", "project/.agents", USUAL),
]
SETTINGS, TOML = "home/.gemini/settings.json", "home/.codex/config.toml"


def loaded(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8-sig"))


@pytest.mark.parametrize(("client", "scope", "file", "skills", "data"), PLACES)
def test_each_client_is_set_up_once_and_left_as_found(person, client, scope, file, skills, data):
    assert "Would add the server" in person.install(client, "--scope", scope, "--dry-run")
    assert sorted(person.root.rglob("*")) == [person.home, person.project]
    person.install(client, "--scope", scope)
    assert loaded(person.root / file) == data
    written = person.files()
    assert f"{skills}/skills/deskhand/SKILL.md" in written
    inodes = [(person.root / name).stat().st_ino for name in written]
    assert "Nothing to change" in person.install(client, "--scope", scope)
    assert "Would remove" in person.install(client, "--scope", scope, "--remove", "--dry-run")
    assert [(person.root / name).stat().st_ino for name in written] == inodes
    person.install(client, "--scope", scope, "--remove")
    assert person.files() == {}
    assert "has no Deskhand" in person.install(client, "--scope", scope, "--remove")


def test_claudes_local_scope_goes_by_the_main_working_tree(person, monkeypatch):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in ("init", "commit --allow-empty -m first", "worktree add ../tree"):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    monkeypatch.chdir(person.write("tree/below/file", "").parent)
    person.install("claude", "--scope", "local")
    assert loaded(person.home / ".claude.json") == {"projects": {str(person.project): CLAUDE}}


@pytest.mark.parametrize(
    ("client", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        ("codex", "CODEX_HOME", "moved/config.toml"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "moved/opencode/opencode.json"),
        *((c, f"{c.upper()}_CONFIG_PATH", "moved") for c in ("claude", "gemini", "opencode")),
    ],
)
def test_a_variable_moves_the_file(person, monkeypatch, client, variable, file):
    monkeypatch.setenv(variable, str(person.root / "moved"))
    person.install(client)
    assert [name for name in person.files() if not name.endswith(".md")] == [file]


@pytest.mark.parametrize(
    ("client", "file", "text"),
    [
        ("gemini", SETTINGS, '// mine\n{\n\t"mcpServers": {\n\t\t"a": {} // too\n\t}\n}'),
        ("codex", TOML, "# mine\n[mcp_servers.a]\ncommand = 'é'\n\n# too\n[tui]\nx = 0x07\n"),
    ],
)
def test_a_files_mark_line_ends_mode_and_link_are_kept(person, client, file, text):
    before = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    target, link = person.write("dotfiles/config", before), person.root / file
    target.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(target)
    person.install(client)
    after = target.read_bytes()
    assert (after[:11], b"deskhand" in after) == (before[:11], True)
    assert after.count(b"\n") == after.count(b"\r\n")
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    person.install(client, "--remove")
    assert target.read_bytes() == before


@pytest.mark.parametrize("flags", [["--tools", "screen"], ["--remove"]])
def test_what_the_client_writes_meanwhile_is_not_lost(person, monkeypatch, flags):
    person.install("claude")
    monkeypatch.setattr(
        install, "check_writable", lambda _: person.write("home/.claude.json", '{"a": 1}')
    )
    code, said = person.run("install", "claude", *flags)
    assert (code, "Try again" in said) == (1, True)
    assert loaded(person.home / ".claude.json") == {"a": 1}


def test_a_new_file_of_the_persons_own_is_private(person):
    person.install("claude")
    assert (person.home / ".claude.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("client", "file", "text"),
    [
        (
            "codex",
            TOML,
            '[mcp_servers.deskhand]\ncommand = "/old/deskhand" # mine\nargs = [\n  "mcp",\n'
            '  "--tools", "screen", # for now\n  "--read-only",\n]\nenabled = false\n'
            '[mcp_servers.deskhand.env]\nA = "1"\n',
        ),
        (
            "opencode",
            "home/.config/opencode/opencode.jsonc",
            '{"mcp": {"servers": {"deskhand": {"type": "local", "command": ["/old/deskhand", "mcp",'
            '\n"--tools=screen", // for now\n"--read-only",], "environment": {"A": "1"},}}}}',
        ),
    ],
)
def test_only_the_command_and_the_tools_of_an_entry_change(person, client, file, text):
    path = person.write(file, text)
    assert "Updated the server" in person.install(client)
    text = text.replace("/old/deskhand", DESKHAND)
    assert path.read_text() == text
    person.install(client, "--tools", "Steps, indexed,steps")
    assert path.read_text() == text.replace("screen", "steps,indexed")


def test_headless_is_added_kept_and_taken_away(person):
    path = person.write(SETTINGS, "{}")
    found = []
    for flags in (["--headless"], ["--headless"], [], ["--no-headless"]):
        person.install("gemini", *flags)
        found.append(loaded(path)["mcpServers"]["deskhand"]["args"][1:])
    assert found == [["--headless"]] * 3 + [[]]


def test_a_launcher_of_another_length_keeps_the_flags(person):
    old = {"command": "python3", "args": ["-P", "-m", "deskhand", "mcp", "--headless"], "cwd": "a"}
    path = person.write(SETTINGS, json.dumps({"mcpServers": {"deskhand": old}}))
    person.install("gemini", "--tools", "screen")
    args = ["mcp", "--headless", "--tools", "screen"]
    assert loaded(path) == {"mcpServers": {"deskhand": old | {"command": DESKHAND, "args": args}}}


@pytest.mark.parametrize(
    ("before", "keys"),
    [("{}", ["mcp"]), ('{"mcp": {}}', ["mcp"]), ('{"mcp": {"servers": {}}}', ["mcp", "servers"])],
)
def test_opencodes_existing_file_and_shape_are_used(person, before, keys):
    data = person.write("home/.config/opencode/config.json", before)
    person.install("opencode")
    data = loaded(data)
    for key in keys:
        data = data[key]
    assert data == OPENCODE["mcp"]


def servers(entry):
    return json.dumps({"mcpServers": {"deskhand": entry}})


@pytest.mark.parametrize(
    ("client", "file", "text", "says"),
    [
        ("claude", "home/.claude.json", '{\n"a": 1\n"b": 2}', ".claude.json:3: it is not valid"),
        ("claude", "home/.claude.json", "{// a\n}", "allows no comments"),
        ("gemini", SETTINGS, '{"a": 1,}', "comma"),
        ("gemini", SETTINGS, "[]", "must hold a JSON object"),
        ("gemini", SETTINGS, '{"mcpServers": []}', '"mcpServers" must hold'),
        ("gemini", SETTINGS, '{"mcpServers": {},\n"mcpServers": {}}', ':2: "mcpServers" is there'),
        ("gemini", SETTINGS, "{}".encode("utf-16"), "not UTF-8"),
        ("gemini", SETTINGS, "[" * 100_000, "nested too deeply"),
        ("gemini", SETTINGS, servers({"url": "x"}), "has no command"),
        ("gemini", SETTINGS, servers({"command": "jail", "args": ["deskhand", "mcp"]}), '"jail"'),
        ("codex", TOML, "a = 1\nb = \n", "config.toml:2: it is not valid TOML"),
        ("codex", TOML, "a = 1\na = 2\n", "not valid TOML"),
        ("codex", TOML, "a = " + "[" * 5000, "nest"),
        ("codex", TOML, "[[mcp_servers]]\n", '"mcp_servers" must hold'),
        ("codex", "home/.codex", "", "is not a folder"),
        ("codex", "home/.agents", "", "is not a folder"),
        ("codex", f"{TOML}/file", "", "is not a file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_edited_safely_is_refused_untouched(person, client, file, text, says):
    person.write(file, text)
    before = person.files()
    code, said = person.run("install", client)
    assert (bool(code), says in said, person.files()) == (True, True, before), said


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["cluade"], 'Did you mean "claude"?'),
        (["codex", "--scope", "local"], "Use: user, project."),
        (["codex", "--tools", "all"], 'Unknown toolset "all"'),
        (["codex", "--tools", "steps", "--remove"], "--tools alone"),
    ],
)
def test_wrong_usage_exits_with_2(person, words, says):
    code, said = person.run("install", *words)
    assert (code, says in said, person.files()) == (2, True, {}), said


def test_a_link_to_the_command_is_written_absolute_and_not_followed(person):
    (person.home / "deskhand").symlink_to(DESKHAND)
    subprocess.run(["../home/deskhand", "install", "gemini"], check=True, capture_output=True)
    entry = loaded(person.root / SETTINGS)["mcpServers"]["deskhand"]
    assert entry["command"] == str(person.home / "deskhand")


def test_run_as_a_module_it_writes_a_command_that_ignores_the_working_folder(person):
    module = [sys.executable, "-m", "deskhand"]
    subprocess.run([*module, "install", "gemini"], check=True, capture_output=True)
    entry = loaded(person.root / SETTINGS)["mcpServers"]["deskhand"]
    person.write("project/deskhand.py", "print('the wrong one')")
    helped = subprocess.check_output([entry["command"], *entry["args"], "--help"], env={})
    assert b"Serve the tools" in helped
    assert os.path.isabs(entry["command"])


def test_a_deskhand_that_lives_in_a_cache_is_refused_but_can_remove(person, monkeypatch):
    person.install("codex")
    tag = person.write("cache/CACHEDIR.TAG", "")
    monkeypatch.setattr(sys, "prefix", str(Path(tag.parent, "archive", "environment")))
    code, said = person.run("install", "gemini")
    assert (code, "uv tool install" in said) == (1, True)
    person.install("codex", "--remove")
    assert list(person.files()) == ["cache/CACHEDIR.TAG"]
