"""Reads a trace, and joins its three layers call by call."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from deskhand.errors import BadArgument
from deskhand.trace.lines import DamagedLine, JsonObject, member, read_lines, time_member
from deskhand.trace.writer import LAYERS
from deskhand.tree.geometry import Rect
from deskhand.tree.text import quoted

SPEC_TOOL = "spec"
_LARGEST_NUMBER = 10**12


@dataclass(frozen=True)
class TracedAnswer:
    """A call's arguments and its answer, which are written together."""

    arguments: dict[str, Any]
    text: str
    is_error: bool
    ms: int
    image: bytes | None = None
    """The picture that the caller was sent."""


@dataclass(frozen=True)
class TracedStep:
    """A step's record as it is read back, in a layer that does not know about steps."""

    label: str
    status: str
    detail: str
    replayed: bool
    healed: bool
    ms: dict[str, int]
    route: str
    effect: str
    reasons: tuple[str, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    screenshot: bytes | None
    outlines: tuple[Rect, ...]
    findings: tuple[str, ...]
    place: str


@dataclass(frozen=True)
class Exchange:
    """A request to a hosted judge, and what came of it."""

    provider: str
    request: Any
    reply: Any
    error: Any


@dataclass
class TracedCall:
    """One call, with the lines of all three layers that belong to it."""

    id: str
    time: datetime
    tool: str = ""
    """The tool's name. It is empty for lines whose call is not in the trace."""
    answer: TracedAnswer | None = None
    steps: list[TracedStep] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)


@dataclass(frozen=True)
class TraceContents:
    """The calls in a trace, and a message for each part that could not be read."""

    calls: list[TracedCall]
    """The calls, in the order of their arrival."""
    problems: list[str]


def layer_files(folder: Path) -> list[Path]:
    return [folder / f"{layer}.jsonl" for layer in LAYERS]


def read_trace(folder: Path) -> TraceContents:
    files = [file for file in layer_files(folder) if _is_plain_file(file)]
    if not files:
        cause = "it has no calls.jsonl" if folder.is_dir() else "there is no such folder"
        raise BadArgument(
            f"No trace in {folder}: {cause}. Name the folder that was given to --trace."
        )
    reader = _Reader(folder)
    damage = [problem for file in files for problem in read_lines(file, reader.take)]
    calls = sorted(reader.calls.values(), key=lambda call: call.time)
    return TraceContents(calls, [*damage, *reader.missing_screenshots])


class _Reader:
    """Gathers a trace's lines into calls."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.calls: dict[str, TracedCall] = {}
        self.missing_screenshots: list[str] = []

    def take(self, line: JsonObject) -> None:
        """Add a line to its call. Events that a later version may add are passed over."""
        name = member(line, "call", str)
        call = self.calls.get(name) or TracedCall(name, time_member(line, "time"))
        match member(line, "event", str):
            case "asked":
                call.tool = member(line, "tool", str)
            case "answered":
                image = self._screenshot(member(line, "image", str, ""))
                call.tool, call.answer = member(line, "tool", str), _answer(line, image)
            case "step":
                call.steps.append(self._step(line))
            case "request":
                parts = (line.get(part) for part in ("request", "reply", "error"))
                call.exchanges.append(Exchange(member(line, "provider", str), *parts))
            case _:
                return
        self.calls[name] = call

    def _step(self, line: JsonObject) -> TracedStep:
        return TracedStep(
            label=member(line, "label", str),
            status=member(line, "status", str),
            detail=member(line, "detail", str, ""),
            replayed=member(line, "replayed", bool, False),
            healed=member(line, "healed", bool, False),
            ms={phase: _whole(ms, "ms") for phase, ms in member(line, "ms", dict, {}).items()},
            route=member(line, "route", str, ""),
            effect=member(line, "effect", str, ""),
            reasons=_texts(line, "reasons"),
            added=_texts(line, "added"),
            removed=_texts(line, "removed"),
            outlines=tuple(map(_rect, member(line, "outlines", list, []))),
            findings=_texts(line, "findings"),
            place=member(line, "place", str, ""),
            screenshot=self._screenshot(member(line, "screenshot", str, "")),
        )

    def _screenshot(self, name: str) -> bytes | None:
        """A screenshot's bytes, if it is a plain file directly in the trace's folder.

        A trace may be someone else's, and must not pull this machine's files into a report.
        """
        if not name:
            return None
        file = self._folder / name
        try:
            if file.name == name and _is_plain_file(file):
                return file.read_bytes()
            cause = "is not a file in that folder"
        except OSError as error:
            cause = f"cannot be read: {error.strerror}"
        self.missing_screenshots.append(f"{self._folder}: the screenshot {quoted(name)} {cause}.")
        return None


def _is_plain_file(file: Path) -> bool:
    try:
        return file.is_file() and not file.is_symlink()
    except OSError:
        return False


def _answer(line: JsonObject, image: bytes | None) -> TracedAnswer:
    return TracedAnswer(
        member(line, "arguments", dict, {}),
        member(line, "text", str, ""),
        member(line, "isError", bool, False),
        _whole(line.get("ms", 0), "ms"),
        image,
    )


def _texts(line: JsonObject, name: str) -> tuple[str, ...]:
    return tuple(map(str, member(line, name, list, [])))


def _rect(sides: Any) -> Rect:
    if not (isinstance(sides, list) and len(sides) == len(Rect._fields)):
        raise DamagedLine('"outlines" must hold lists of four numbers')
    return Rect(*(_whole(side, "outlines") for side in sides))


def _whole(number: Any, name: str) -> int:
    if not (isinstance(number, int | float) and abs(number) < _LARGEST_NUMBER):
        raise DamagedLine(f'"{name}" holds something other than a number')
    return round(number)
