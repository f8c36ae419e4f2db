"""The verbs of a shell session: the words of each, and the tool call that they make.

It uses argparse, since a verb must add next to nothing to its step, and cyclopts is slow to import.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from deskhand.errors import BadArgument

Words = argparse.Namespace
ToolCall = tuple[str, dict[str, Any]]


class Verb(NamedTuple):
    """`usage` lists its arguments: `NAME`, `NAME?`, `NAME+`, `--flag`, `--flag=`, `--flag=+`."""

    usage: str
    summary: str
    call: Callable[[Words], ToolCall]


def _step(kind: str, body: Callable[[Words], Any]) -> Callable[[Words], ToolCall]:
    return lambda w: ("step", {"step": {kind: body(w), "optional": w.optional}})


def _acting(kind: str, usage: str, summary: str, body: Callable[[Words], Any]) -> dict[str, Verb]:
    return {kind: Verb(f"{usage} --optional", summary, _step(kind, body))}


def _tool(name: str, *arguments: str) -> Callable[[Words], ToolCall]:
    return lambda words: (name, {argument: getattr(words, argument) for argument in arguments})


def _clicked(words: Words) -> dict[str, Any]:
    return {"target": words.target, "with": getattr(words, "with")}


def _claims(words: Words) -> dict[str, Any]:
    return {"that": words.claim} | ({"within": words.within} if words.within is not None else {})


def _dragged(words: Words) -> dict[str, Any]:
    return {"source": words.source, **_clicked(words), "via": words.via}


def _window(words: Words) -> Any:
    parts = {name: getattr(words, name) for name in ("title", "size", "position")}
    return (
        parts | {"action": words.action}
        if any(parts.values()) or not words.action
        else words.action
    )


def _text(written: str) -> str:
    """A text, or for `-` all of standard input but its last line break."""
    return sys.stdin.read().removesuffix("\n") if written == "-" else written


def _path(written: str) -> str:
    return os.path.abspath(os.path.expanduser(written))


def _opened(words: Words) -> ToolCall:
    file = words.file
    is_path = file and not file.startswith("-") and os.path.exists(os.path.expanduser(file))
    given = {"launch": words.launch or None, "hooks": words.hooks}
    given |= {"file": _path(file) if is_path else file, "activate": words.activate or None}
    return "open", {"app": words.app, **given}


def _batch(words: Words) -> ToolCall:
    try:
        return "batch", {"steps": json.loads(_text(words.steps))}
    except (ValueError, RecursionError) as error:
        raise BadArgument(f"The steps are not valid JSON: {error}.") from None


def _snapshot(words: Words) -> ToolCall:
    mode = "raw" if words.all else "compact"
    return "snapshot", {
        "within": words.within,
        "mode": mode,
        "maxChars": words.max_chars,
        "ids": words.ids,
    }


SETTINGS = (
    "--headless --compositor= --input= --allow-app=+ --deny-app=+ --read-only --judge= --trace= "
    "--config="
)
"""The flags of `open` that hold for the whole session."""
VERBS = {
    "open": Verb(
        f"APP? FILE? --launch --activate --hooks= {SETTINGS}",
        "Start a session on an app, or turn it to another. With no APP, it takes the only one. "
        "A file or URL launches the app.",
        _opened,
    ),
    **_acting("click", "TARGET --with=", "Click. --with holds keys, such as ctrl+shift.", _clicked),
    **_acting("dblclick", "TARGET --with=", "Double-click.", _clicked),
    **_acting("rightclick", "TARGET --with=", "Right-click.", _clicked),
    **_acting("hover", "TARGET", "Move the pointer onto something.", lambda w: w.target),
    **_acting("check", "TARGET", "Turn a box on.", lambda w: w.target),
    **_acting("uncheck", "TARGET", "Turn a box off.", lambda w: w.target),
    **_acting(
        "fill",
        "TARGET VALUE",
        "Replace a value, or fill a block of cells. A value of - is read from standard input.",
        lambda w: {"target": w.target, "value": _text(w.value)},
    ),
    **_acting(
        "select",
        "TARGET VALUE",
        "Choose an option.",
        lambda w: {"target": w.target, "value": w.value},
    ),
    **_acting("type", "TEXT", "Type at the caret. - is standard input.", lambda w: _text(w.text)),
    **_acting("paste", "TEXT", "Paste at the caret. - is standard input.", lambda w: _text(w.text)),
    **_acting("press", "KEY", "Press a key, such as Control+s.", lambda w: w.key),
    **_acting("menu", "PATH", "Follow a path such as 'File > Save As'.", lambda w: w.path),
    **_acting(
        "scroll",
        "DIRECTION TARGET",
        "Scroll up, down, left or right.",
        lambda w: f"{w.direction}: {w.target}",
    ),
    **_acting("drag", "SOURCE TARGET --via=+ --with=", "Drag, through each --via.", _dragged),
    **_acting("mouse", "X Y", "Move the pointer on the screen.", lambda w: {"x": w.x, "y": w.y}),
    **_acting(
        "select_text",
        "TARGET TEXT --caret=",
        "Select some text, or put the caret before or after it.",
        lambda w: {"target": w.target, "text": w.text, "caret": w.caret},
    ),
    **_acting("choose_file", "PATH", "Answer an Open or Save dialog.", lambda w: _path(w.path)),
    **_acting(
        "window",
        "ACTION? --title= --size= --position=",
        "Maximize, minimize, restore, raise, close or place a window. A title alone chooses it.",
        _window,
    ),
    **_acting("expect", "CLAIM+ --within=", "Check claims now.", _claims),
    **_acting("wait", "CLAIM+ --within=", "Wait until claims hold.", _claims),
    "batch": Verb("STEPS", "Run a JSON array of steps. - is standard input.", _batch),
    "snapshot": Verb(
        "--within= --all --max-chars= --ids",
        "Print the most telling lines of the tree, or --all of them.",
        _snapshot,
    ),
    "text": Verb(
        "--within= --offset=",
        "Print all the text, a page at a time.",
        _tool("text", "within", "offset"),
    ),
    "read": Verb(
        "QUESTION --within=", "Print the lines that answer it.", _tool("read", "question", "within")
    ),
    "find": Verb(
        "TARGET",
        "Say which element some words pick.",
        lambda w: ("find", {"target": w.target, "kind": "region"}),
    ),
    "windows": Verb("", "List every window.", _tool("windows")),
    "clipboard": Verb("", "Print what a step has copied.", _tool("clipboard")),
    "screenshot": Verb(
        "FILE --within= --desktop",
        "Write a PNG, whose pixels 'at X,Y' then means.",
        _tool("screenshot", "within", "desktop"),
    ),
    "save": Verb(
        "FILE --name=",
        "Write the steps that passed as a spec.",
        lambda w: ("save", {"path": _path(w.file), "name": w.name}),
    ),
    "close": Verb("", "End the session, and its private desktop if it has one.", _tool("close")),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        dash = " Put -- before a text that begins with a dash." if "arguments" in message else ""
        raise BadArgument(f"{message}.{dash}\n{self.format_usage().strip()}")


def parser_for(name: str) -> argparse.ArgumentParser:
    verb = VERBS[name]
    parser = _Parser(f"deskhand {name}", description=verb.summary, allow_abbrev=False)
    for word in (*verb.usage.split(), "--session="):
        if not word.startswith("--"):
            many: dict[str, Any] = {"nargs": word[-1]} if word[-1] in "?+" else {}
            parser.add_argument(word.rstrip("?+").lower(), metavar=word.rstrip("?+"), **many)
        else:
            action = {"=": "store", "+": "append"}.get(word[-1], "store_true")
            parser.add_argument(word.rstrip("=+"), action=action)
    return parser
