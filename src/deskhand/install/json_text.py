"""Edits JSON in place, with or without comments."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from deskhand.install.formats import Keys, Malformed, line_end

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{,]\s*+,|(,)(?=\s*+[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A key or index in an object or array, with its offsets in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


@dataclass(frozen=True)
class Json:
    """The editor for JSON, with the extensions that a client allows."""

    comments: bool = False
    trailing_commas: bool = False

    def load(self, text: str) -> dict[str, Any]:
        plain = _without(_COMMENT, text) if self.comments else text
        if not plain.strip():
            return {}
        if self.trailing_commas:
            plain = _without(_TRAILING_COMMA, plain)
        try:
            data = json.loads(plain, parse_constant=_refuse_constant)
        except json.JSONDecodeError as error:
            reason = error.msg
            if plain.startswith(("//", "/*"), error.pos) and not self.comments:
                reason = "this client allows no comments"
            elif (
                plain.startswith(("}", "]"), error.pos) and plain[: error.pos].rstrip()[-1:] == ","
            ):
                reason = "a comma has nothing after it"
            raise Malformed(f"it is not valid JSON ({reason})", error.lineno) from None
        except (RecursionError, ValueError):
            raise Malformed("it is nested too deeply, or holds too long a number") from None
        if not isinstance(data, dict):
            raise Malformed("it must hold a JSON object")
        return data

    def put(self, text: str, keys: Keys, value: Any) -> str:
        plain = _without(_COMMENT, text)
        if not plain.strip():
            ending = line_end(text)
            before = text if text[-1:] in ("", "\n") else text + ending
            return self.put(f"{before}{{}}{ending}", keys, value)
        opening, members, member, missing = _find(plain, keys)
        if member:
            return _spliced(text, member.value_start, member.end, _dumped(value))
        for key in reversed(missing[1:]):
            value = {key: value}
        label = f"{_dumped(missing[0])}: " if isinstance(missing[0], str) else ""
        last = members[-1].end if members else opening + 1
        closing = _skip(plain, last)
        lead = _indentation(plain, members[-1].start) if members else None
        if members and lead is None:
            return _spliced(text, last, last, f", {label}{_dumped(value)}")

        ending, step = line_end(text), _step(plain)
        if lead is None:
            lead = _margin(plain, opening) + step
        lines = (label + _dumped(value, step)).split("\n")
        added = "".join(ending + lead + line for line in lines)
        has_trailing_comma = "," in plain[last:closing]
        if has_trailing_comma:
            added += ","
        # After any comment on the last member, and before the white space that leads to the end.
        gap = text[last:closing]
        at = last + len(gap.rstrip())
        if not members and "\n" not in text[at:closing]:
            added += ending + _margin(plain, opening)
        comma = "," if members and not has_trailing_comma else ""
        return text[:last] + comma + text[last:at] + added + text[at:]

    def drop(self, text: str, keys: Keys) -> str:
        plain = _without(_COMMENT, text)
        opening, members, member, _ = _find(plain, keys)
        if not member:
            return text
        start, end = member.start, member.end
        comma = plain.find(",", end, _skip(plain, end))
        if comma >= 0:
            text = _spliced(text, comma, comma + 1, "")
        space = len(text[:start].rstrip())
        ends_its_line = re.match(r"[ \t]*\r?\n", text[end:])
        # Otherwise the line break before it stays, since it may end a comment.
        if ends_its_line or (member is members[-1] and "\n" not in text[space:start]):
            start = space
        text = _spliced(text, start, end, "")
        if comma < 0 and len(members) > 1:
            previous = plain.index(",", members[-2].end)
            text = _spliced(text, previous, previous + 1, "")
        if len(members) == 1:
            closing = _skip(_without(_COMMENT, text), opening + 1)
            if not text[opening + 1 : closing].strip():
                text = _spliced(text, opening + 1, closing, "")
        return text


def _find(plain: str, keys: Keys) -> tuple[int, list[_Member], _Member | None, Keys]:
    """Where the innermost container on the way opens, its members, and what is found or missing."""
    plain = _without(_TRAILING_COMMA, plain)
    opening = _skip(plain, 0)
    while True:
        members = _members(plain, opening)
        named = [member for member in members if member.key == keys[0]]
        member = named[0] if named else None
        if named[1:]:
            line = plain.count("\n", 0, named[1].start) + 1
            raise Malformed(f"{_dumped(keys[0])} is there twice", line)
        if not member or len(keys) == 1:
            return opening, members, member, keys
        opening, keys = member.value_start, keys[1:]


def _members(plain: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(plain, opening + 1)
    while plain[start] not in "]}":
        key, value_start = len(members), start
        if plain[opening] == "{":
            key, after_key = _DECODER.raw_decode(plain, start)
            value_start = _skip(plain, after_key)
        end = _DECODER.raw_decode(plain, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(plain, end)
    return members


def _without(pattern: re.Pattern[str], text: str) -> str:
    """The text with the pattern's group blanked, so that all else keeps its offset and line."""

    def blank(found: re.Match[str]) -> str:
        is_unclosed = found[0].startswith("/*") and not found[0].endswith("*/", 2)
        return re.sub(r"[^\r\n]", " ", found[0]) if found[1] and not is_unclosed else found[0]

    return pattern.sub(blank, text)


def _skip(plain: str, start: int) -> int:
    found = _SEPARATORS.match(plain, start)
    return found.end() if found else start


def _margin(plain: str, position: int) -> str:
    line = plain[plain.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indentation(plain: str, position: int) -> str | None:
    """The white space before `position`, or None if anything else precedes it on its line."""
    margin = _margin(plain, position)
    return margin if plain.endswith("\n" + margin, 0, position) else None


def _step(plain: str) -> str:
    first = _skip(plain, _skip(plain, 0) + 1)
    indentation = _indentation(plain, first) if plain[first] == '"' else None
    return indentation or "  "


def _dumped(value: Any, indent: str | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _spliced(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]


def _refuse_constant(name: str) -> NoReturn:
    raise Malformed(f"it is not valid JSON ({name} is no number)")
