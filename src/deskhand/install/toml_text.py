"""Edits TOML in place, a statement at a time.

Given a whole file, tomlkit moves tables that are out of order, and takes the comment above a table
away with the table before it.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from deskhand.install.formats import Keys, Malformed, line_end

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{}=\n]|\Z""",
    re.DOTALL,
)


class _Statement(NamedTuple):
    """A table's header, a key with its value, a comment or a blank line."""

    text: str
    keys: Keys = ()
    """Its keys from the top of the file. A comment or a blank line has none."""
    own_keys: Keys = ()
    """The keys before the equals sign. A table's header has none."""


class Toml:
    """The editor for TOML."""

    def load(self, text: str) -> dict[str, Any]:
        try:
            return tomlkit.parse(text).unwrap()
        except TOMLKitError as error:
            reason = str(error).partition(" at line ")[0].rstrip(".")
            line = getattr(error, "line", None)
            raise Malformed(f"it is not valid TOML ({reason})", line) from None
        except RecursionError:
            raise Malformed("it is nested too deeply") from None

    def put(self, text: str, keys: Keys, value: Any) -> str:
        statements = list(_statements(text))
        if any(_holds(statement, keys) for statement in statements):
            return "".join(
                _edited(s, keys, value) if _holds(s, keys) else s.text for s in statements
            )
        table = f"[{tomlkit.key(map(str, keys)).as_string()}]\n{tomlkit.dumps(value)}"
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return text + (gap + table).replace("\n", line_end(text))

    def drop(self, text: str, keys: Keys) -> str:
        kept: list[str] = []
        for statement in _statements(text):
            if statement.keys[: len(keys)] != keys:
                is_inside = _holds(statement, keys)
                kept.append(_edited(statement, keys, None) if is_inside else statement.text)
            elif not statement.own_keys and kept and not kept[-1].strip():
                kept.pop()
        return "".join(kept)


def _holds(statement: _Statement, keys: Keys) -> bool:
    return bool(statement.own_keys) and keys[: len(statement.keys)] == statement.keys


def _edited(statement: _Statement, keys: Keys, value: Any) -> str:
    """The statement's text with a value set, or removed if it is None."""
    document = tomlkit.parse(statement.text)
    *way, last = *statement.own_keys, *keys[len(statement.keys) :]
    holder: Any = document
    for key in way:
        holder = holder[key]
    if value is None:
        del holder[last]
    elif isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        holder[last] = table
    elif last == len(holder):
        holder.append(value)
    else:
        holder[last] = value
    return re.sub(r"\r?\n", line_end(statement.text), document.as_string())


def _statements(text: str) -> Iterator[_Statement]:
    table: Keys = ()
    start, depth, equals = 0, 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "=" and not depth:
            equals = token.end()
        elif token[0] in ("\n", "") and not depth and token.end() > start:
            written = text[start : token.end()]
            if equals > start:
                own = _keys(f"{text[start:equals]} 0")
                yield _Statement(written, table + own, own)
            elif written.lstrip().startswith("["):
                yield _Statement(written, table := _keys(written))
            else:
                yield _Statement(written)
            start = token.end()


def _keys(statement: str) -> Keys:
    keys = []
    data: Any = tomlkit.parse(statement).unwrap()
    while isinstance(data, dict) and data:
        key, data = data.popitem()
        keys.append(key)
    return tuple(keys)
