"""`${env.a.b}` and `${hooks.a.b}`: from names to values, and from values back to names."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from deskhand.errors import BadArgument, did_you_mean
from deskhand.tree.redact import finder, sounds_secret

PLACEHOLDER = re.compile(r"\$\{\s*([^{}\s.]+\.[^{}\s]+)\s*\}")


class Placeholders:
    """The values that a spec or a session may name, by namespace."""

    def __init__(self, **namespaces: Mapping[str, Any]) -> None:
        self.values = dict(_leaves(namespaces, ""))
        self._namespaces = namespaces
        names = {value: name for name, value in reversed(self.values.items()) if value.strip()}
        self._names = {value: f"${{{name}}}" for value, name in names.items()}
        self._finder = re.compile("|".join(map(finder, sorted(names, key=len, reverse=True))))

    def with_more(self, **namespaces: Mapping[str, Any]) -> "Placeholders":
        return Placeholders(**{**self._namespaces, **namespaces})

    def resolve(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self._value(match[1]), text)

    def resolve_known(self, text: str) -> str:
        """`resolve` for a text from the screen or a lock, where an unknown name is only text."""
        return PLACEHOLDER.sub(lambda match: self.values.get(match[1], match[0]), text)

    def restore(self, text: str) -> str:
        """The text with each value turned back into its placeholder."""
        return self._finder.sub(lambda match: self._names[match[0]], text) if self._names else text

    def secrets(self) -> list[str]:
        return [value for name, value in self.values.items() if names_a_secret(name)]

    def _value(self, name: str) -> str:
        if name in self.values:
            return self.values[name]
        if name.partition(".")[0] not in self._namespaces:
            known = " and ".join(f"${{{space}.…}}" for space in self._namespaces)
            raise BadArgument(f"${{{name}}} cannot be used here; {known} can.")
        raise BadArgument(
            f"${{{name}}} names no text, number or boolean.{did_you_mean(name, self.values)}"
        )


def names_a_secret(name: str) -> bool:
    """Whether a variable's name, in snake, camel or dotted case, sounds like a secret's."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\d-]+", " ", name).lower().strip()
    return sounds_secret(words) or words.endswith(("pass", "pwd"))


def _leaves(data: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        elif isinstance(value, str | int | float):
            yield f"{prefix}{key}", value if isinstance(value, str) else json.dumps(value)
