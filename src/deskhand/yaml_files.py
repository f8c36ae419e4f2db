"""Reads and writes YAML. Every value that is read is the text that was typed, with its line.

ruamel.yaml is imported on first use, since most commands read no YAML.
"""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deskhand.errors import BadArgument, BadFile, did_you_mean
from deskhand.files import read_text
from deskhand.tree.text import quoted

DEEPEST = 32
MOST_VALUES = 200_000
"""The most values in a file, once its aliases are expanded."""


class YamlText(str):
    """A scalar, with its line and whether it had no quotes."""

    line = 1
    is_plain = False


class YamlList(list[Any]):
    """A sequence, with its line and how many values it holds once aliases are expanded."""

    line = size = 1


class YamlMap(dict[YamlText, Any]):
    """A mapping, with its line and how many values it holds once aliases are expanded."""

    line = size = 1


def load(path: Path) -> Any:
    """The one document in a file. A value that was left out is None."""
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> Any:
    """The one document in a text. Errors name `path`."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    try:
        return _Builder(path).build(YAML(typ="safe", pure=True).parse(text))
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise BadFile(path, mark.line + 1, _explained(str(error.problem), text)) from None
    except YAMLError as error:
        raise BadFile(path, None, " ".join(str(error).split()[:12])) from None


def dump(data: Any) -> str:
    from ruamel.yaml import YAML

    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = False, 1000
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(data, stream)
    return stream.getvalue()


@contextmanager
def located_at(path: Path, value: Any) -> Iterator[None]:
    """Give any complaint about a value its file and line."""
    try:
        yield
    except BadFile:
        raise
    except BadArgument as error:
        raise BadFile(path, getattr(value, "line", 1), str(error)) from None


def known_entries(path: Path, data: Any, names: tuple[str, ...], what: str) -> dict[str, Any]:
    """A map's entries under their proper spelling. One with no value counts as left out."""
    if not isinstance(data, Mapping):
        reason = f"{what} is a map with keys such as {', '.join(names[:3])}."
        raise BadFile(path, getattr(data, "line", 1), reason)
    spellings = {name.lower(): name for name in names}
    found: dict[str, Any] = {}
    for key, value in data.items():
        if not (name := spellings.get(key.strip().lower())):
            hint = did_you_mean(key, names) or f" The keys are: {', '.join(names)}."
            raise BadFile(path, key.line, f"unknown key {quoted(key)}.{hint}")
        if name in found:
            raise BadFile(path, key.line, f'"{name}" is given twice.')
        found[name] = value
    return {name: value for name, value in found.items() if value is not None}


def _explained(problem: str, text: str) -> str:
    if found := re.search("(?m)(^ *-?|:)\N{NO-BREAK SPACE}", text):
        line = text.count("\n", 0, found.start()) + 1
        return f"line {line} has a no-break space where YAML needs a plain one. Type it again."
    if "'\\t'" in problem:
        return "a tab is used to indent. YAML takes only spaces."
    if "mapping values" in problem or "cannot start any token" in problem:
        return f"{problem}. If a value holds a colon or starts with a symbol, put quotes around it."
    return f"{problem}. Check the indentation and the quotes."


class _Builder:
    """Builds values from the parser's events, so that limits apply before any is expanded."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._anchors: dict[str, Any] = {}

    def build(self, stream: Iterator[Any]) -> Any:
        from ruamel.yaml import events

        self._stream = stream
        starts = (event for event in stream if isinstance(event, events.DocumentStartEvent))
        documents = [value for _ in starts if (value := self._value(next(stream), 0)) is not None]
        if len(documents) > 1:
            raise BadFile(self._path, documents[1].line, "a second document begins. Keep to one.")
        return documents[0] if documents else None

    def _value(self, event: Any, depth: int) -> Any:
        from ruamel.yaml import events

        line = event.start_mark.line + 1
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise BadFile(
                    self._path, line, f"*{event.anchor} names no anchor. Quote it if it is text."
                )
            return self._anchors[event.anchor]
        if event.tag and not str(event.tag).endswith(":str"):
            raise BadFile(self._path, line, "a value that starts with ! needs quotes around it.")
        if depth > DEEPEST:
            raise BadFile(self._path, line, f"values are nested more than {DEEPEST} deep.")
        value: Any
        if isinstance(event, events.ScalarEvent):
            if not (event.value or event.style):
                return None
            value = YamlText(event.value)
            value.is_plain = not event.style
        else:
            parts = []
            while not isinstance(inner := next(self._stream), events.CollectionEndEvent):
                parts.append(self._value(inner, depth + 1))
            is_list = isinstance(event, events.SequenceStartEvent)
            value = YamlList(parts) if is_list else self._entries(parts, line)
            value.size = 1 + sum(getattr(part, "size", 1) for part in parts)
            if value.size > MOST_VALUES:
                raise BadFile(self._path, line, f"aliases make more than {MOST_VALUES:,} values.")
        value.line = line
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _entries(self, parts: list[Any], line: int) -> YamlMap:
        merged, own = YamlMap(), YamlMap()
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            if not isinstance(key, YamlText):
                raise BadFile(
                    self._path, line, "a key must be text. Quote a value that has braces."
                )
            if key in own:
                raise BadFile(self._path, key.line, f"{quoted(key)} is given twice.")
            sources = value if isinstance(value, list) else [value]
            if key == "<<" and key.is_plain and all(isinstance(s, YamlMap) for s in sources):
                for source in reversed(sources):
                    merged.update(source)
            else:
                own[key] = value
        merged.update(own)
        return merged
