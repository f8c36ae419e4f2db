"""The manual's examples are run, its command lines parsed, and its links followed."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import cyclopts
import pytest
from ruamel.yaml import YAML
from support.agent import DESKHAND

from deskhand import cli
from deskhand.cli.session import is_verb
from deskhand.cli.verbs import parser_for
from deskhand.config.loading import load_config
from deskhand.errors import BadArgument
from deskhand.install import skill
from deskhand.specs.spec import load_spec

ROOT = Path(__file__).parents[1]
FILES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *skill.SOURCE.rglob("*.md")]
PAGES = {page: page.read_text("utf-8") for page in sorted(FILES)}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


def examples(language):
    return [
        pytest.param(block[2], id=f"{name(page)}:{text.count(chr(10), 0, block.start()) + 1}")
        for page, text in PAGES.items()
        for block in FENCED.finditer(text)
        # The examples of these build on each other, and have tests of their own.
        if block[1] == language and page.stem not in {"tutorial", "tester-guide"}
    ]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def complaints(check):
    return [f"{name(page)}: {complaint}" for page in PAGES for complaint in check(page)]


@pytest.fixture
def folder(tmp_path):
    """Examples may use the files in examples/."""
    ignored = shutil.ignore_patterns("*.lock.json")
    return shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=ignored)


@pytest.fixture
def run(desktop, folder):
    def run(*command, **variables):
        env = desktop.env | variables
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.mark.parametrize("text", examples("yaml"))
def test_a_spec_passes_and_a_config_loads(text, folder, run):
    data, file = YAML(typ="safe").load(text), folder / "shown.yaml"
    if isinstance(data, list):
        text = f"steps:\n{text}"
    elif "jobs" in data:
        file.write_text(text, "utf-8")
        schema = "--builtin-schema=vendor.github-workflows"
        run(sys.executable, "-m", "check_jsonschema", schema, file)
        return
    elif "steps" not in data:
        file.write_text(text, "utf-8")
        assert load_config({"HOME": str(folder)}, folder, file).values.given()
        return
    file.write_text(text if "name" in data else f"name: a part\napp: any\n{text}", "utf-8")
    variables = dict.fromkeys(re.findall(r"\$([A-Z_]+)", text), "correct horse")
    spec = load_spec(file, variables)
    assert not spec.warnings
    # Otherwise its app is an imaginary one, or one that the reader has started.
    if spec.launch and shutil.which(spec.launch[0]):
        run(DESKHAND, "run", file, "--headless", "--reporter", "text", **variables)


@pytest.mark.parametrize("text", examples("python"))
def test_python_runs(text, folder, run):
    file = folder / "test_shown.py"
    file.write_text(text, "utf-8")
    if "def test_" in text:
        run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", file)
    elif "def setup" in text:
        spec = "name: hooks\nlaunch: [mousepad]\nhooks: test_shown.py\nsteps: [hover: File]\n"
        (folder / "shown.yaml").write_text(spec)
        run(DESKHAND, "run", "shown.yaml", "--reporter", "text")
    else:
        run(sys.executable, file)


@pytest.mark.parametrize("text", examples("json"))
def test_json_is_json(text):
    rest = text.strip()
    while rest:
        rest = rest[json.JSONDecoder().raw_decode(rest)[1] :].lstrip()


@pytest.fixture
def parse(monkeypatch):
    """The real parser, with the command that it finds left unrun. It gives what is wrong."""

    def parse_only(app, words, **options):
        app.parse_args(words, **options)

    def parse(line, *, is_whole):
        lexer = shlex.shlex(line, posix=True, punctuation_chars="|;&>")
        lexer.whitespace_split = True
        words = []
        for word in lexer:
            if word in ("|", ";", "&", "&&", ">"):
                break
            words.append(word)
        try:
            if is_verb(words[1:]):
                parser_for(words[1].replace("-", "_")).parse_intermixed_args(words[2:])
            elif words[1] != "VERB":
                cli._parse_and_run(words[1:])
        except BadArgument as error:
            # Prose may name a command or a flag alone, or put a word in capitals for a value.
            excused = (cyclopts.MissingArgumentError, cyclopts.CoercionError)
            is_short = isinstance(error.__context__, excused) or "are required" in str(error)
            if is_whole or not is_short:
                return [f"{line}: {error}"]
        return []

    monkeypatch.setattr(cyclopts.App, "__call__", parse_only)
    return parse


def test_every_command_line_is_understood(parse):
    def check(page):
        text = PAGES[page].replace("\\\n", "")
        blocks = [body for language, body in FENCED.findall(text) if language in ("sh", "console")]
        code = "\n".join([*blocks, *re.findall(r"^    (.*)", FENCED.sub("", text), re.M)])
        start = r"^(?:\$ )?(?:\w+=\S* )*(?:uv run |\S*/)?"
        for line in re.findall(rf"{start}(deskhand .*)", code, re.M):
            yield from parse(line, is_whole=True)
        for span in spans(page):
            if found := re.match(rf"{start}(deskhand [a-z-].*)", span):
                first_choices = re.sub(r"\\?\|[\w-]+|[\[\]]", "", found[1])
                yield from parse(first_choices, is_whole=False)

    assert complaints(check) == []


@pytest.mark.parametrize(
    "line",
    ["deskhand install claude codex", "deskhand mcp --tool-set steps", "deskhand click A --hard"],
)
def test_a_wrong_command_line_would_be_noticed(parse, line):
    assert parse(line, is_whole=False)


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", prose(page), re.M)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    def check(page):
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield link

    assert complaints(check) == []


def test_every_file_of_the_repository_that_is_named_exists():
    def check(page):
        named = r"(?<![\w/.-])(?:benchmarks|examples|schemas|scripts|tests)/[\w/.-]*\w"
        return [p for p in re.findall(named, PAGES[page]) if not (ROOT / p).exists()]

    assert complaints(check) == []
