"""Cuts text into words, and reduces a word to the stem that its inflections share."""

import functools
import re
import unicodedata

# Python's \w leaves out combining marks, which would cut Indic and Thai words into pieces.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])"
WORD = re.compile(
    rf"\d+(?:[.,]\d+)+|{_LETTER}+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’]s\b|{_LETTER}+"
    r"|(?<![\w-])-(?=\d)|(?<=[\w/])-(?!\S)"
    r"|(?<!\S)(?:\.\.\.|[^\w\s])(?!\S)|[^\w\s.,:;!?'’‘\"“”()\[\]{}…/\\&\-–—\ufe0f]",
    re.IGNORECASE,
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


def fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def words_of(text: str) -> tuple[str, ...]:
    if text.isascii() and text.replace(" ", "").isalnum():
        return tuple(text.lower().split())
    found = [_SPELLED_OUT.get(word, word) for word in map(fold, WORD.findall(text))]
    if "-" in found:
        found = [word_of(match) for match in WORD.finditer(text)]
    return tuple(found or fold(text).split())


def word_of(found: re.Match[str]) -> str:
    """A hyphen that clings to a word or a number is a minus sign: "M-", "-5"."""
    word, (start, stop) = fold(found[0]), found.span()
    if word == "-" and found.string[max(start - 1, 0) : stop + 1].strip() != "-":
        return "−"
    return _SPELLED_OUT.get(word, word)


@functools.lru_cache(maxsize=16384)
def stem(word: str) -> str:
    if not word.isascii():
        word = without_accents(word)
    if len(word) < 4 or not (word.isalpha() and word.isascii()) or word in _UNINFLECTED:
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
