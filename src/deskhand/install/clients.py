"""Where each client keeps its servers and its skills, and in what shape."""

import contextlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.install.formats import Format, Keys
from deskhand.install.json_text import Json
from deskhand.install.toml_text import Toml

NAME = "deskhand"
_SERVERS = ("mcpServers",)
_SHARED_SKILLS = ".agents/skills"


@dataclass(frozen=True)
class Scope:
    """Where a client keeps its servers and skills for the user, or for one project."""

    files: tuple[Path, ...]
    """The config files, all of which the client reads. The first is made if there is none."""
    skills: Path
    tables: tuple[Keys, ...] = (_SERVERS,)
    """Where in a file the servers may be. The last is made if there is none."""
    is_personal: bool = True
    """False if the files came with the project, and so from anyone."""


@dataclass(frozen=True)
class Folders:
    """The folders from which a client's paths are worked out."""

    env: Mapping[str, str]
    project: Path

    @property
    def home(self) -> Path:
        return Path(self.env.get("USERPROFILE" if os.name == "nt" else "HOME") or Path.home())

    def named(self, variable: str, default: Path) -> Path:
        value = self.env.get(variable)
        return self.project / os.path.expanduser(value) if value else default


@dataclass(frozen=True)
class AgentClient:
    """An agent's program that can use MCP servers, and the format of its config."""

    title: str
    format: Format
    scopes: Callable[[Folders], dict[str, Scope]]
    fixed: Mapping[str, str] = field(default_factory=dict)
    """What a new entry has beside its command."""
    has_args: bool = True
    """Whether an entry has `args`. Otherwise its `command` is one list, with the arguments."""
    env_key: str = "env"
    variable: str | None = None
    """A pattern for the variables that it expands in an entry: a name, and perhaps a default."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """What the person must still do, by scope."""


def _claude(folders: Folders) -> dict[str, Scope]:
    default = folders.named("CLAUDE_CONFIG_DIR", folders.home) / ".claude.json"
    own = (folders.named("CLAUDE_CONFIG_PATH", default),)
    skills = folders.project / ".claude/skills"
    local = ("projects", _repository(folders.project).as_posix(), *_SERVERS)
    return {
        "user": Scope(own, folders.named("CLAUDE_CONFIG_DIR", folders.home / ".claude") / "skills"),
        "project": Scope((folders.project / ".mcp.json",), skills, is_personal=False),
        "local": Scope(own, skills, (local,)),
    }


def _codex(folders: Folders) -> dict[str, Scope]:
    own = folders.named("CODEX_HOME", folders.home / ".codex") / "config.toml"
    theirs, tables = folders.project / ".codex/config.toml", (("mcp_servers",),)
    return {
        "user": Scope((own,), folders.home / _SHARED_SKILLS, tables),
        "project": Scope((theirs,), folders.project / _SHARED_SKILLS, tables, is_personal=False),
    }


def _gemini(folders: Folders) -> dict[str, Scope]:
    home, settings = folders.named("GEMINI_CLI_HOME", folders.home), ".gemini/settings.json"
    own, project = folders.named("GEMINI_CONFIG_PATH", home / settings), folders.project
    # It reads .gemini/skills too, and warns at each start of a skill that is in both.
    return {
        "user": Scope((own,), home / _SHARED_SKILLS),
        "project": Scope((project / settings,), project / _SHARED_SKILLS, is_personal=False),
    }


def _opencode(folders: Folders) -> dict[str, Scope]:
    folder = folders.named("XDG_CONFIG_HOME", folders.home / ".config") / "opencode"
    names, project = ("opencode.json", "opencode.jsonc"), folders.project
    own = tuple(folder / name for name in (*names, "config.json"))
    if folders.env.get("OPENCODE_CONFIG_PATH"):
        own = (folders.named("OPENCODE_CONFIG_PATH", folder),)
    theirs = tuple(place / name for place in (project, project / ".opencode") for name in names)
    # The first is version 2's. Both versions read the second.
    tables = (("mcp", "servers"), ("mcp",))
    return {
        "user": Scope(own, folders.home / _SHARED_SKILLS, tables),
        "project": Scope(theirs, project / _SHARED_SKILLS, tables, is_personal=False),
    }


def _antigravity(folders: Folders) -> dict[str, Scope]:
    own, theirs = folders.home / ".gemini/config", folders.project / ".agents"
    return {
        "user": Scope((own / "mcp_config.json",), own / "skills"),
        "project": Scope((theirs / "mcp_config.json",), theirs / "skills", is_personal=False),
    }


def _repository(folder: Path) -> Path:
    """The root of the repository's main working tree, by which Claude Code knows a project."""
    folder = folder.resolve()
    root = next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), folder)
    with contextlib.suppress(OSError, ValueError):
        if (root / ".git").is_file():
            own = root / (root / ".git").read_text("utf-8").removeprefix("gitdir:").strip()
            if own.parent.name == "worktrees" and own.parent.parent.name == ".git":
                return own.resolve().parents[2]
    return root


_TRUST = "It starts a project's servers only once you trust the folder."
CLIENTS = {
    "claude": AgentClient(
        "Claude Code",
        Json(),
        _claude,
        fixed={"type": "stdio"},
        variable=r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}",
        hints={"project": "It will ask you to approve the project's server."},
    ),
    "codex": AgentClient("Codex", Toml(), _codex, hints={"project": _TRUST}),
    "gemini": AgentClient(
        "Gemini CLI",
        Json(comments=True),
        _gemini,
        variable=r"\$(\{)?(?P<name>\w+)(?(1)(?::-(?P<default>[^}]*))?\})",
        hints=dict.fromkeys(("user", "project"), "It starts servers only in a trusted folder."),
    ),
    "opencode": AgentClient(
        "opencode",
        Json(comments=True, trailing_commas=True),
        _opencode,
        fixed={"type": "local"},
        has_args=False,
        env_key="environment",
        variable=r"\{env:(?P<name>\w+)\}",
    ),
    "antigravity": AgentClient(
        "Antigravity", Json(comments=True, trailing_commas=True), _antigravity
    ),
}
