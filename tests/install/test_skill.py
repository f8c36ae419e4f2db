import json
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from deskhand.install import skill
from deskhand.steps.parsing import parse_step
from deskhand.toolsets.parameters import parse_arguments
from deskhand.toolsets.screen import tools as screen
from deskhand.toolsets.toolbox import TOOLSETS

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page.read_text("utf-8") for page in skill.SOURCE.rglob("*.md")}
TOOLS = {tool.name: tool for toolset in TOOLSETS.values() for tool in toolset.TOOLS}
INSTALLED = "home/.agents/skills/deskhand"


def names_in(page):
    return set(re.findall(r"`(\w+)`", page)) | set(re.findall(r'"tool": "(\w+)"', page))


def test_every_name_in_the_skill_is_a_tool_a_parameter_or_an_error_code():
    known = {*TOOLS, *(name for tool in TOOLS.values() for name in tool.parameters)}
    known |= {
        "capture_id",
        "next",
        *re.findall(r'"([A-Z_]+)"', Path(screen.__file__).read_text("utf-8")),
    }
    known |= set(re.findall(r"`([A-Z_]+)`", (ROOT / "docs/tools.md").read_text("utf-8")))
    assert names_in("".join(PAGES.values())) - known == set()


@pytest.mark.parametrize("toolset", TOOLSETS)
def test_every_tool_is_on_its_toolsets_page(toolset):
    assert {tool.name for tool in TOOLSETS[toolset].TOOLS} - names_in(PAGES[toolset]) == set()


def test_the_skills_calls_and_steps_are_valid():
    text = "".join(PAGES.values())
    starts = [found.start() for found in re.finditer(r'(?<=[`\n])\{"|(?<=\n  )\{"', text)]
    examples = [json.JSONDecoder().raw_decode(text, start)[0] for start in starts]
    assert len(examples) > 25
    for example in examples:
        if "tool" in example:
            parse_arguments(TOOLS[example["tool"]].parameters, example["args"])
        else:
            parse_step(example)


def test_the_skill_is_short_and_has_the_header_that_clients_need():
    _, header, body = PAGES["SKILL"].split("---\n", 2)
    fields = YAML(typ="safe").load(header)
    assert (fields["name"], len(fields["description"]) <= 1024) == (skill.SOURCE.name, True)
    assert len(body) < 4000


def test_the_marketplaces_lead_to_a_plugin_of_this_version_with_the_skill():
    def read(path):
        return json.loads(path.read_text("utf-8"))

    (claude,) = read(ROOT / ".claude-plugin/marketplace.json")["plugins"]
    (codex,) = read(ROOT / ".agents/plugins/marketplace.json")["plugins"]
    for client, source in (("claude", claude["source"]), ("codex", codex["source"]["path"])):
        manifest = read(ROOT / source / f".{client}-plugin/plugin.json")
        assert (manifest["name"], manifest["version"]) == ("deskhand", version("deskhand"))
        assert (ROOT / source / "skills/deskhand/SKILL.md").read_text("utf-8") == PAGES["SKILL"]
        assert read(ROOT / source / ".mcp.json")["mcpServers"]["deskhand"]["args"] == ["mcp"]


def test_a_new_version_replaces_its_own_pages_and_leaves_the_persons(person, monkeypatch, tmp_path):
    older = shutil.copytree(skill.SOURCE, tmp_path / "older")
    for name in ("SKILL.md", "references/steps.md", "references/gone.md"):
        (older / name).write_text("Old.\n")
    with monkeypatch.context() as patch:
        patch.setattr(skill, "SOURCE", older)
        person.install("codex")
    folder = person.root / INSTALLED
    # As git leaves it on Windows.
    (folder / "SKILL.md").write_bytes((folder / "SKILL.md").read_bytes().replace(b"\n", b"\r\n"))
    edited = folder / "references/steps.md"
    edited.write_text(mine := edited.read_text().replace("Old", "Mine"))
    notes = person.write(f"{INSTALLED}/notes.md", "Mine too.")

    assert f"Kept your own {edited}" in person.install("codex")
    assert (folder / "SKILL.md").read_text("utf-8").startswith(PAGES["SKILL"])
    assert not (folder / "references/gone.md").exists()
    person.install("codex", "--remove")
    assert sorted(folder.rglob("*.md")) == [notes, edited]
    assert edited.read_text() == mine


def test_a_shared_skill_goes_with_the_last_client_that_uses_it(person):
    for client in ("codex", "gemini", "claude"):
        person.install(client)
    assert "for Gemini CLI" in person.install("codex", "--remove")
    assert f"{INSTALLED}/SKILL.md" in person.files()
    person.install("gemini", "--remove")
    assert not (person.root / INSTALLED).exists()
