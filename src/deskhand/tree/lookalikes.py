"""Which texts are drawn so alike that a reading of pixels may give one for the other."""

import re

from rapidfuzz.distance import Levenshtein

UNREAD_DIGIT = "\N{REPLACEMENT CHARACTER}"
"""Stands in a text for a digit that could not be told from another."""
_ALIKE = str.maketrans("0il|!5,;:_\N{MULTIPLICATION SIGN}", "o1111s... x")
_LETTERS_PER_SLIP = 3
_DIGITS = re.compile(r"\d+")


def shape(text: str) -> str:
    """A text with one character for each set of those that look alike. It is just as long."""
    return "".join(character.lower()[0] for character in text).translate(_ALIKE)


def may_be(read: str, word: str, *, is_doubted: bool = False) -> bool:
    """Whether a word may have been misread so. Digits that were read surely are what they are."""
    if shape(read).replace(" ", "") == shape(word).replace(" ", ""):
        return True
    if UNREAD_DIGIT in read and re.fullmatch(
        ".".join(map(re.escape, read.split(UNREAD_DIGIT))), word
    ):
        return True
    if not is_doubted and _DIGITS.findall(read) != _DIGITS.findall(word):
        return False
    slips = (max(len(read), len(word)) + is_doubted * 2 - 1) // _LETTERS_PER_SLIP
    return bool(Levenshtein.distance(shape(read), shape(word), score_cutoff=slips) <= slips)
