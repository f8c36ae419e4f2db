"""Keeps secrets out of trees, messages and screenshots."""

import json
import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, TypeVar, cast

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES

MASK = "[REDACTED]"
_SECRET_LABEL = re.compile(
    r"pass[ -]?(word|phrase|code|key)|passwd|\b(pin|cvv|cvc|otp|secret|token)\b|credential"
    r"|(api|private|access|recovery)[ _-]?key|(security|one[ -]time|verification) code"
    r"|passwort|kennwort|mot de passe|contraseña|\bsenha|wachtwoord|lösenord|hasło|\bheslo"
    r"|şifre|парол|密码|密碼|パスワード|暗証番号|비밀번호|암호",
    re.IGNORECASE,
)
# Shorter secrets are masked only where they stand alone, or half of every screen would go.
_MASKED_ANYWHERE_FROM = 4
_T = TypeVar("_T")


def sounds_secret(label: str) -> bool:
    """Whether a field's label suggests a password or the like."""
    return bool(_SECRET_LABEL.search(label))


def redact_fields(root: Node) -> Node:
    """Remove the text of each field that the toolkit or its label marks as secret."""

    def redact(node: Node) -> Node:
        if State.SECRET not in node.states:
            if node.role not in TEXT_ENTRIES or not sounds_secret(
                f"{node.name}\n{node.placeholder}\n{node.description}"
            ):
                return node
            node = node.adding(State.SECRET, State.IN_CLEAR)
        value = MASK if node.value else node.value
        return node._replace(value=value, selected_text="", excerpt=None, children=())

    return root.mapped(redact)


class Secrets:
    """The texts that were written to secret fields, to be masked wherever they turn up again."""

    def __init__(self) -> None:
        self.texts: dict[str, None] = {}
        """The secrets, in the order in which they became known."""
        self._pattern: re.Pattern[str] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, text: str) -> None:
        """Mask this text from now on."""
        if text := text.strip("\r\n\t"):
            self.texts[text] = None
            # Arguments and results may hold it as it is written inside a JSON string.
            escaped = (
                json.dumps(t, ensure_ascii=a)[1:-1] for t in self.texts for a in (True, False)
            )
            longest_first = sorted({*self.texts, *escaped}, key=len, reverse=True)
            self._pattern = re.compile("|".join((re.escape(MASK), *map(finder, longest_first))))

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def mask_data(self, data: _T) -> _T:
        """Data such as JSON holds, with each of its strings masked."""
        return mapped_strings(data, self.mask)

    def mask_tree(self, root: Node) -> Node:
        return root.mapped(self._mask_node) if self._pattern else root

    def _mask_node(self, node: Node) -> Node:
        value = self.mask(node.value) if node.value else node.value
        masked = node._replace(
            name=self.mask(node.name),
            value=value,
            description=self.mask(node.description),
            placeholder=self.mask(node.placeholder),
            # A selection may hold only part of the secret.
            selected_text=self.mask(node.selected_text) if value == node.value else "",
        )
        if (masked.name, masked.value) != (node.name, node.value) and node.window is None:
            return masked.adding(State.IN_CLEAR)
        return masked


def legible_secrets(root: Node) -> list[Rect]:
    """The boxes in which a secret may be legible, which a screenshot must black out."""
    return [
        node.bounds
        for node in root.walk()
        if State.IN_CLEAR in node.states and node.bounds and node.value != ""
    ]


def finder(text: str) -> str:
    """A pattern for the places where a value counts as standing in a text."""
    literal = re.escape(text)
    if _SECRET_LABEL.fullmatch(text):
        # The password "password" must not swallow the words "the password field".
        return rf'(?<![^"]){literal}(?![^"])'
    return literal if len(text) >= _MASKED_ANYWHERE_FROM else rf"(?<!\w){literal}(?!\w)"


def mapped_strings(data: _T, change: Callable[[str], str]) -> _T:
    """JSON data with `change` applied to each string in it, other than a word such as a status."""
    mapped: Any = data
    if isinstance(data, Mapping):
        mapped = {key: mapped_strings(value, change) for key, value in data.items()}
    elif isinstance(data, list | tuple):
        mapped = type(data)(mapped_strings(item, change) for item in data)
    elif isinstance(data, str) and not isinstance(data, StrEnum):
        mapped = change(data)
    return cast(_T, mapped)
