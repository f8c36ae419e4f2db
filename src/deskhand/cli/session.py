"""Runs one verb of a shell session, and prints its result as plain text."""

import base64
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deskhand.cli.verbs import SETTINGS, VERBS, Words, parser_for
from deskhand.errors import BadArgument
from deskhand.host.shell_session import ShellSession
from deskhand.host.wire import Message
from deskhand.settings import COMPOSITOR_VARIABLE, Choices, Guards, Request

Answer = dict[str, Any]


def is_verb(words: list[str]) -> bool:
    """Whether some words are a session's. `snapshot APP` needs none, and is another command."""
    if words[:1] == ["snapshot"]:
        return not (
            {"--help", "-h"} & set(words) or parser_for("snapshot").parse_known_args(words[1:])[1]
        )
    return bool(words) and words[0].replace("-", "_") in VERBS


def run_verb(words: list[str]) -> int:
    """The exit code is 0 only if the step passed, or the question was answered."""
    name = words[0].replace("-", "_")
    given = parser_for(name).parse_intermixed_args(words[1:])
    env = dict(os.environ)
    if name == "open" and given.compositor:
        if not given.headless:
            raise BadArgument("--compositor chooses a private desktop. Add --headless.")
        env[COMPOSITOR_VARIABLE] = given.compositor
    session, (tool, arguments) = ShellSession(given.session, env), VERBS[name].call(given)
    if name == "close":
        print("closed" if session.close() else "no session was open")
        return 0
    if name == "open":
        flags = (flag.rstrip("=+")[2:].replace("-", "_") for flag in SETTINGS.split())
        has_flags = any(getattr(given, flag) for flag in flags)
        result = session.open(arguments, _request(given), has_flags=has_flags)
    else:
        result = session.call(tool, arguments)
    text = "".join(part.get("text", "") for part in result["content"])
    if result["isError"]:
        print(f"error: {text}", file=sys.stderr)
        return 1
    answer = json.loads(text)
    if name == "screenshot":
        _write_picture(result, Path(given.file))
        answer["path"] = given.file
    for line in _lines(tool, answer):
        print(line)
    has_answer = answer.get("found", True) and answer.get("text", "") is not None
    return int(answer.get("status", "pass") not in {"pass", "skipped"} or not has_answer)


def _request(given: Words) -> Request:
    allowed, denied = tuple(given.allow_app or ()), tuple(given.deny_app or ())
    choices = Choices(given.input, None, Guards.of(allowed, denied, read_only=given.read_only))
    return Request(
        ("steps",), {}, "", choices, given.judge, given.trace, given.config, given.headless
    )


def _write_picture(result: Message, path: Path) -> None:
    from deskhand.files import write_atomically

    (data,) = (part["data"] for part in result["content"] if part["type"] == "image")
    write_atomically(path, base64.b64decode(data))


def _lines(tool: str, answer: Answer) -> Iterator[str]:
    match tool:
        case "open":
            yield from _tree(answer["aria"], answer["omittedLines"], "deskhand snapshot")
        case "step":
            yield ": ".join(filter(None, (answer["status"], answer.get("detail"))))
        case "batch":
            for step in answer["steps"]:
                yield ": ".join(
                    filter(None, (f"{step['status']} {step['step']}", step.get("detail")))
                )
            yield from [f"({answer['notRun']} not run)"] if answer["notRun"] else []
        case "snapshot" if "observed" in answer:
            omitted = answer["coverage"]["omittedLines"]
            yield from _tree(answer["observed"]["aria"], omitted, "deskhand snapshot --all")
        case "snapshot":
            yield answer["aria"].rstrip("\n")
            yield from ["(not all of the app is shown)"] if answer["truncated"] else []
        case "text" | "clipboard":
            yield from _text(answer)
        case "read":
            yield answer["answer"] if answer["found"] else "not found"
        case "find":
            yield answer["detail"]
        case "windows":
            yield from map(_window, answer["windows"])
        case "screenshot":
            yield f"{answer['path']}: {answer['size']}, scale {answer['scale']:g}"
        case "save":
            yield f"{answer['path']}: {answer['steps']} steps"
    if changed := answer.get("changed"):
        yield from (f"+ {line}" for line in changed["added"])
        counts = {"more came": changed["addedOmitted"], "went": changed["removed"]}
        if said := ", ".join(f"{count} {what}" for what, count in counts.items() if count):
            yield f"({said})"
    if "note" in answer:
        print(answer["note"], file=sys.stderr)


def _tree(aria: str, omitted: int, more: str) -> Iterator[str]:
    yield aria.rstrip("\n")
    yield from [f"({omitted} more lines: {more})"] if omitted else []


def _text(answer: Answer) -> Iterator[str]:
    """Only the text goes to standard output, so that it can be piped."""
    from deskhand.tree.text import safe_lines

    if answer["text"] is not None:
        yield safe_lines(answer["text"]).removesuffix("\n")
    if "next" in answer:
        print(
            f"({answer['total']} characters; for more: --offset {answer['next']})", file=sys.stderr
        )


def _window(window: Answer) -> str:
    from deskhand.tree.text import one_line, quoted

    place = f" at {window['position']}" if "position" in window else ""
    owner = f"{one_line(window['app'])} (pid {window['pid']})"
    return f"{owner} {quoted(window['title'], 200)} {window['size']}{place} {window['state']}"
