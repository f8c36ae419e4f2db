"""Keeps secrets out of trees, messages and screenshots."""

import itertools
import json
import re
from collections.abc import Callable, Container, Iterable, Mapping
from enum import StrEnum
from typing import Any, TypeVar, cast

from deskhand.tree import codes
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role
from deskhand.tree.text import one_line

MASK = "[REDACTED]"
_SECRET_LABEL = re.compile(
    r"pass[ -]?(word|phrase|code|key)|passwd|\b(pin|cvv2?|cvc|csc|t?otp|2fa|mfa|secret|token)\b"
    r"|credential|(api|private|access|recovery|ssh|encryption)[ -]?key"
    r"|(security|one[ -]time|verification|auth(entication|enticator)?|recovery|backup|sms)[ -]code"
    r"|(two[ -]factor|\d[ -]digit) code|(seed|recovery|mnemonic|backup) (phrase|words)|mnemonic"
    r"|(card|cc)[ -]?(number|no\b|num\b)|(credit|debit) card$|social security|\bssn\b"
    r"|passwort|kennwort|mot de passe|contraseña|\bsenha|wachtwoord|lösenord|hasło|\bheslo"
    r"|şifre|парол|密码|密碼|パスワード|暗証番号|비밀번호|암호",
    re.IGNORECASE,
)
# These are about a secret, and are none.
_ABOUT_A_SECRET = re.compile(
    r"\b(max(imum)?|min(imum)?|number of) (\w+ )?token|token (limit|count|budget)"
    r"|(token|secret|pin|password|key)s? (length|size|name|type|label|lifetime|expiry|policy)\W*$"
    r"|token (url|uri|endpoint)\W*$",
    re.IGNORECASE,
)
_CARD_NUMBER = re.compile(r"(3[47]|[45]\d|2[2-7]|6[025])([ -]?\d){13,14}", re.ASCII)
# Where the words of api_token and accessToken meet.
_WORD_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
# Shorter secrets are masked only where they stand alone, or half of every screen would go.
_MASKED_ANYWHERE_FROM = 4
_END_OF_CUT, _SHORTEST_CUT = '…"', 6
# An escape for a URL or for JSON may end in digits.
_NUMBER_START = r"(?:(?<!\d)|(?<=%\d\d)|(?<=%25\d\d)|(?<=\\u00\d\d))"
_BULLETS = re.compile(r"[•●]+|\*{4,}")
_CODE = re.compile(r"[0-9A-Z]{4,10}")
_LONG_LINE, _LONG_VALUE = 24, 8
_MOST_FIELDS = 1000
_TITLE_HEIGHT = 56
_T = TypeVar("_T")


def sounds_secret(label: str) -> bool:
    """Whether a field's label suggests a password or the like."""
    lines = _WORD_JOINT.sub(" ", label).splitlines()
    return any(_SECRET_LABEL.search(_ABOUT_A_SECRET.sub("", line).strip()) for line in lines)


def _is_card_number(text: str) -> bool:
    """Whether a text has the form and the check digit of a payment card's number."""
    if not _CARD_NUMBER.fullmatch(text):
        return False
    digits = [int(digit) for digit in reversed(text) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[1::2])) % 10 == 0


def redact_fields(root: Node) -> Node:
    """Remove the text of each field that its toolkit, label or value marks as secret."""

    def seems_secret(node: Node) -> bool:
        label, text = codes.label_of(node), node.value or ""
        return sounds_secret(label) or _is_card_number(text) or codes.holds_a_code(node, root)

    def redact(node: Node) -> Node:
        if node.role is Role.COMBO_BOX:
            entries = [child for child in node.children if child.role in TEXT_ENTRIES]
            is_secret = any(State.SECRET in part.states for part in (node, *entries))
            takes_text = entries or State.EDITABLE in node.states
            if not (is_secret or (takes_text and seems_secret(node))):
                return node
            parts = (_emptied(c) if c.role in TEXT_ENTRIES else c for c in node.children)
            return _emptied(node)._replace(children=tuple(parts))
        if node.role is Role.TEXT_FIELD and _BULLETS.fullmatch(node.value or ""):
            # A page can hide a plain field's text by its style.
            return _emptied(node._replace(states=node.states - {State.IN_CLEAR} | {State.SECRET}))
        if State.SECRET in node.states or (node.role in TEXT_ENTRIES and seems_secret(node)):
            return _emptied(node)
        return node

    redacted, copied = root.mapped(redact), Secrets()
    # The window may show the same key again, as in an example of its use.
    gone = {node.key for node in redacted.walk() if State.IN_CLEAR in node.states}
    for node in root.walk() if gone else ():
        if node.key in gone and node.value != MASK and _is_a_token(node.value or ""):
            copied.add(node.value or "")
    return copied.mask_tree(redacted) if copied else redacted


def _is_a_token(text: str) -> bool:
    return len(text) >= _LONG_VALUE and not text.isalpha() and not re.search(r"\s", text)


def _emptied(field: Node) -> Node:
    """A field as a secret one. Unless its app calls it that, it draws its text."""
    if State.SECRET not in field.states:
        field = field.adding(State.SECRET, State.IN_CLEAR)
    value = MASK if field.value else field.value
    return field._replace(value=value, selected_text="", excerpt=None, children=())


class SecretFields:
    """The fields of one app that have been secret. They stay so when it shows their text."""

    def __init__(self) -> None:
        self._keys: dict[str, None] = {}
        self._places: dict[str, tuple[str, Rect | None]] = {}

    def redact(self, root: Node) -> Node:
        """The tree without the text of any such field, or of one that has taken its place."""
        fields = [node for node in root.walk() if node.role in TEXT_ENTRIES]
        present = {node.key for node in fields}
        vacated = [place for key, place in self._places.items() if key not in present]
        shown = {
            node.key
            for node in fields
            if State.SECRET not in node.states
            if node.key in self._keys or any(_is_in_place(node, *place) for place in vacated)
        }
        secret = [node for node in fields if State.SECRET in node.states or node.key in shown]
        self._places = {node.key: (node.name, node.bounds) for node in secret}
        self._keys |= dict.fromkeys(self._places)
        for key in list(self._keys)[:-_MOST_FIELDS]:
            del self._keys[key]
        if not shown:
            return root
        marks = State.SECRET, State.IN_CLEAR
        return redact_fields(root.mapped(lambda n: n.adding(*marks) if n.key in shown else n))


def _is_in_place(field: Node, name: str, box: Rect | None) -> bool:
    return field.name == name and bool(box and field.bounds and field.bounds.holds(box.centre))


class Secrets:
    """The texts that are to be masked wherever they turn up: passwords, and possible codes."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        """The secrets in the order in which they became known, each with its pattern."""
        self._pattern: re.Pattern[str] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, text: str, *, only_alone: bool = False) -> None:
        """Mask this text from now on: anywhere, or only where it is a whole text."""
        text = text.strip("\r\n\t")
        # A message may quote one line of a key.
        lines = [line.strip() for line in text.splitlines() if len(line) >= _LONG_LINE]
        # To mask the 4 of the label "Digit 4" would give that digit away.
        if len(text) == 1 or (only_alone and text not in self.texts):
            self._learn({text: _alone(_however_escaped(text))})
        elif text and not only_alone:
            self._learn({part: finder(part, _however_drawn(part)) for part in (text, *lines)})

    def add_numbers(self, numbers: Iterable[str]) -> None:
        """Mask some numbers from now on, though not inside longer ones."""
        new = (number for number in numbers if number not in self.texts)
        self._learn({n: rf"{_NUMBER_START}{_however_drawn(n)}(?!\d)" for n in new})

    def _learn(self, patterns: dict[str, str]) -> None:
        if patterns:
            self.texts |= patterns
            longest_first = (self.texts[t] for t in sorted(self.texts, key=len, reverse=True))
            self._pattern = re.compile("|".join((re.escape(MASK), *longest_first)))

    def mask(self, text: str) -> str:
        if not self._pattern:
            return text
        *cut, rest = self._pattern.sub(MASK, text).split(_END_OF_CUT)
        return _END_OF_CUT.join((*map(self._without_cut_secret, cut), rest))

    def _without_cut_secret(self, text: str) -> str:
        """A text up to where a quotation was cut, which may have been inside a secret."""
        for secret in self.texts:
            for size in range(min(len(secret), len(text)), _SHORTEST_CUT - 1, -1):
                if text.endswith(start := one_line(secret[:size])):
                    return text.removesuffix(start) + MASK
        return text

    def mask_data(self, data: _T) -> _T:
        """Data such as JSON holds, with each of its strings masked."""
        return mapped_strings(data, self.mask)

    def mask_tree(self, root: Node) -> Node:
        return _without_slots(root.mapped(self._mask_node) if self._pattern else root, self.texts)

    def _mask_node(self, node: Node) -> Node:
        value = self.mask(node.value) if node.value else node.value
        name = self.mask(node.name)
        title = node.title and self.mask(node.title)
        is_shown = (name, value, title) != (node.name, node.value, node.title)
        masked = node._replace(
            name=name,
            title=title,
            value=value,
            description=self.mask(node.description),
            placeholder=self.mask(node.placeholder),
            shortcut=self.mask(node.shortcut),
            toolkit_id=self.mask(node.toolkit_id),
            # A selection may hold only part of the secret.
            selected_text="" if is_shown else self.mask(node.selected_text),
        )
        return masked.adding(State.IN_CLEAR) if is_shown and not node.is_hidden else masked


def _without_slots(root: Node, secrets: Container[str]) -> Node:
    """The tree without the single characters that lie on a masked field, or spell a secret."""

    def is_a_character(node: Node) -> bool:
        return node.role is Role.STATIC_TEXT and len(node.name) == 1 and node.name.isalnum()

    boxes = [node.bounds for node in root.walk() if node.value == MASK and node.bounds]
    slots: set[str] = set()
    for is_run, group in itertools.groupby(root.walk() if boxes else (), is_a_character):
        run = list(group) if is_run else []
        spells_one = len(run) > 1 and "".join(node.name for node in run) in secrets
        places = {node.key: node.bounds.centre for node in run if node.bounds}
        slots.update(k for k, at in places.items() if spells_one or any(b.holds(at) for b in boxes))
    if not slots:
        return root
    return root.mapped(
        lambda n: n._replace(name=MASK).adding(State.IN_CLEAR) if n.key in slots else n
    )


def legible_secrets(root: Node, self_titled: Container[int] = ()) -> list[Rect]:
    """The boxes in which a secret may be legible, which a screenshot must black out.

    `self_titled` holds the handles of the windows that draw their own titles, along the top.
    """
    labels = [box for node in root.walk() if MASK in node.name for box in node.label_boxes]
    return labels + [
        node.bounds if node.window is None else node.bounds._replace(height=_TITLE_HEIGHT)
        for node in root.walk()
        if State.IN_CLEAR in node.states and node.bounds and node.value != ""
        if node.window is None or node.window in self_titled
    ]


def _however_drawn(text: str) -> str:
    """`_however_escaped`, or for a code also its characters set apart, as slots show them."""
    if not _CODE.fullmatch(text):
        return _however_escaped(text)
    return rf"(?:{text}|\b{' '.join(text)}\b)"


def _however_escaped(text: str) -> str:
    """A pattern for a text as it is, or with any of its characters escaped for JSON or a URL."""

    def ways(character: str) -> str:
        if character.isascii() and character.isalnum():
            return character
        in_url = "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
        in_json = json.dumps(character)[1:-1]
        found = {character, in_url, in_url.replace("%", "%25"), in_json}
        found |= {f"\\u{ord(character):04x}", {" ": "+", "/": r"\/"}.get(character, character)}
        escaped = sorted(found - {character}, key=len, reverse=True)
        # Atomic, since a backslash is also the start of its own escape.
        return f"(?>(?i:{'|'.join(map(re.escape, escaped))})|{re.escape(character)})"

    return f"(?:{''.join(map(ways, text))}|{re.escape(text)})"


def finder(text: str, literal: str = "") -> str:
    """A pattern for the places where a value counts as standing in a text.

    `literal` is the pattern for the value itself, if that may be written in several ways.
    """
    literal = literal or re.escape(text)
    if _SECRET_LABEL.fullmatch(text):
        # The password "password" must not swallow the words "the password field".
        return _alone(literal)
    return literal if len(text) >= _MASKED_ANYWHERE_FROM else rf"(?<![\w#]){literal}(?!\w)"


def _alone(literal: str) -> str:
    """A pattern for a value where it is a whole text, or a whole quotation."""
    return rf'(?<![^"]){literal}(?![^"])'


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
