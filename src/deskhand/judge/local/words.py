"""Cuts text into words, and reduces a word to the stem that its inflections share."""

import functools
import re
import unicodedata
from typing import NamedTuple

# Python's \w leaves out combining marks, which would cut Indic and Thai words into pieces.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])"
_WORD = re.compile(
    rf"\d+(?:[.,]\d+)+|{_LETTER}+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’]s\b|{_LETTER}+"
    r"|(?<![\w-])-(?=\d)|(?<=[\w/])-(?!\S)"
    r"|(?<!\S)(?:\.\.\.|[^\w\s])(?!\S)|[^\w\s.,:;!?'’‘\"“”()\[\]{}…/\\&\-–—\ufe0f]",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"\"([^\"]*)\"|“([^”]*)”|„([^“”]*)[“”]|«([^»]*)»|「([^」]*)」|`([^`]*)`"
    r"|(?<!\w)['‘]((?:[^'’]|(?<=\w)['’](?=\w))*)['’](?!\w)"
)
_SPELLED_OUT = {
    "n't": "not",
    "n’t": "not",
    "’s": "'s",
    "…": "...",
}
_ACCENTS = re.compile("[\u0300-\u036f]")
_BRITISH = re.compile(r"(?<=\w{3})(?:is(?=e|ing|ation)|our)|(?<=cent)re|(?<=dialog)ue|(?<=^gr)ey")
_AMERICAN = {"is": "iz", "our": "or", "re": "er", "ue": "", "ey": "ay"}


def listed(text: str) -> frozenset[str]:
    """A set of words, written with spaces between them."""
    return frozenset(text.split())


# Their stems would be other words: "modified" is not "modify", nor "mode" "mod".
_UNINFLECTED = listed("news setting heading listing string this does times modified")
_KEEP_THEIR_E = listed("note none fore mode pane plane")
ARTICLES = listed("the a an this my your our its their")
GLUE = ARTICLES | listed("of to for with and in on at by is are be that which it 's do does into")
NUMBERS = {
    word: number
    for number, word in enumerate(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
            " fifteen sixteen seventeen eighteen nineteen twenty",
        )
    )
}


class Token(NamedTuple):
    word: str
    """In lower case. It is empty for a quotation, so that no rule of grammar looks inside one."""
    text: str
    """As it was written, without its quotation marks."""
    start: int
    stop: int

    @property
    def is_quoted(self) -> bool:
        return not self.word

    @property
    def is_literal(self) -> bool:
        """Whether it looks copied from the screen. A sentence's first capital shows nothing."""
        return self.is_quoted or self.text[0 if self.start else 1 :][:1].isupper()


Tokens = tuple[Token, ...]


def fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def words_of(text: str) -> tuple[str, ...]:
    if text.isascii() and text.replace(" ", "").isalnum():
        return tuple(text.lower().split())
    found = [_SPELLED_OUT.get(word, word) for word in map(fold, _WORD.findall(text))]
    if "-" in found:
        found = [_word(match) for match in _WORD.finditer(text)]
    return tuple(found or fold(text).split())


def _word(found: re.Match[str]) -> str:
    """A hyphen that clings to a word or a number is a minus sign: "M-", "-5"."""
    word, (start, stop) = fold(found[0]), found.span()
    if word == "-" and found.string[max(start - 1, 0) : stop + 1].strip() != "-":
        return "−"
    return _SPELLED_OUT.get(word, word)


def tokenise(text: str) -> Tokens:
    tokens: list[Token] = []
    position = 0
    for quote in (*_QUOTED.finditer(text), None):
        for found in _WORD.finditer(text, position, quote.start() if quote else len(text)):
            tokens.append(Token(_word(found), found[0], *found.span()))
        if quote:
            tokens.append(Token("", quote[quote.lastindex or 0], *quote.span()))
            position = quote.end()
    return tuple(tokens)


def spoken(tokens: Tokens) -> str:
    """The words with a space after each, for patterns to match. A quotation is one `"`."""
    return "".join((token.word.replace(" ", "") or '"') + " " for token in tokens)


def after(pattern: str, tokens: Tokens) -> Tokens | None:
    """What follows the pattern, if the words begin with it."""
    found = re.match(f"(?:{pattern}) ", spoken(tokens))
    return tokens[found[0].count(" ") :] if found else None


def without(pattern: str, tokens: Tokens) -> Tokens:
    """The words with any run of the pattern taken off their front, unless that is all of them."""
    return after(f"(?:{pattern})(?: (?:{pattern}))*", tokens) or tokens


def before(pattern: str, tokens: Tokens) -> Tokens | None:
    """What precedes the pattern, if the words end with it."""
    found = re.search(rf"(?<!\S)(?:{pattern}) $", spoken(tokens))
    return tokens[: -found[0].count(" ")] if found else None


def splits(pattern: str, tokens: Tokens) -> list[tuple[Tokens, str, Tokens]]:
    """Each way to cut the words at the pattern: what precedes it, what it matched, what follows."""
    text = spoken(tokens)
    cuts = []
    for found in re.finditer(rf"(?<!\S)(?=({pattern}) )", text):
        start = text.count(" ", 0, found.start())
        cuts.append((tokens[:start], found[1], tokens[start + found[1].count(" ") + 1 :]))
    return cuts


def number_of(token: Token) -> int | None:
    is_digits = token.word.isdecimal() and len(token.word) < 10
    return int(token.word) if is_digits else NUMBERS.get(token.word)


@functools.lru_cache(maxsize=16384)
def stem(word: str) -> str:
    if not word.isascii():
        return _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    if len(word) < 4 or not word.isalpha() or word in _UNINFLECTED:
        return word
    word = _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word.endswith("s") and (word == "menus" or not word.endswith(("ss", "us", "is"))):
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) - len(ending) > 2 and word not in _UNINFLECTED:
            word = word.removesuffix(ending)
            is_doubled = word[-1] == word[-2] and word[-1] not in "lsfd"
            return word[:-1] if is_doubled else word
    return word if word in _KEEP_THEIR_E else word.removesuffix("e")
