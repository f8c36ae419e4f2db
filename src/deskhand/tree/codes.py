"""Finds one-time codes in fields, by their form and by the words around them."""

import re
from collections.abc import Iterator

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role

# RFC 4226 gives a code six to eight digits. Some services send fewer.
_CODE = re.compile(r"\d{6,8}|\d{3,4}[ -]\d{3,4}", re.ASCII)
_SHORT_CODE = re.compile(r"\d{4,5}", re.ASCII)
_DIGIT = re.compile(r"\d", re.ASCII)
_CODE_LABEL = re.compile(
    r"([ck]ode?|código|codice|koodi|kód|код\w*)\b|验证码|驗證碼|コード|코드|인증|認証|رمز"
    r"|\b(v[eé]rif|confirm|authenti[ck]|bestätig)\w*\W*$|^(0{3} ?0{3}|123 ?456|[•·*_ -]{6,})$",
    re.IGNORECASE | re.MULTILINE,
)
_DIGIT_LABEL = re.compile(r"\b(digit|character) \d", re.IGNORECASE)
_PUBLIC = (
    r"\b(post(al)?|zip|area|country|sort|bank|branch|colou?r|hex|product|item|article|stock|bar"
    r"|tax|tariff|cost|error|status|exit|promo(tion)?|discount|coupon|customer|project|source)"
)
_PUBLIC_CODE = re.compile(rf"{_PUBLIC}\W?code\b", re.IGNORECASE)
_PUBLIC_WORD = re.compile(rf"{_PUBLIC}\b", re.IGNORECASE)
_ABOUT_A_CODE = re.compile(
    r"\bcode\b(?! postal)|\bdigits\b.*\b(sent|texted|received?)\b", re.IGNORECASE
)
_ASKS_FOR_A_CODE = re.compile(
    r"(security|one[ -]time|verification|confirmation|login|sign[ -]in|sms|digit) (pass)?code"
    r"|\b(sent|texted|e?mailed)\b.{0,40}\bcode\b|\bcode\b.{0,40}\b(sent|texted|e?mailed)\b"
    r"|(two|2|multi)[ -](factor|step)|authenticator|\b(t?otp|2fa|mfa)\b",
    re.IGNORECASE,
)
_OTHER_NUMBER = re.compile(
    r"\b(id|no|nr|ref|sku|ean|isbn|fax|tel|qty|max|min|sum|fee|pay|tax|due|net|km|count|rate)\b"
    r"|[#%$€£¥]|\w (number|num)\b|number of|\w(nummer|betrag|summe|preis|menge|datum)\b"
    r"|\b(num[eé]ro d|n[uú]mero d|referen|serial|account|konto|invoice|order|ticket|booking"
    r"|employee|member|phone|mobile|t[eé]l[eé][fp]|amount|(sub)?total|price|value|balance|salary"
    r"|income|revenue|budget|capital|limit|loan|deposit|quantit|size|length|width|height|weight"
    r"|distance|mileage|odometer|population|score|result|date|datum|fecha|time|search|filter|find"
    r"|query|such|recherche|buscar|betrag|summe|preis|menge|anzahl|montant|prix|importe|precio"
    r"|cantidad|valor|prezzo|сумм|цена|индекс|телефон)|金额|金額|价格|価格|数量|邮编|郵便|電話|电话|금액",
    re.IGNORECASE,
)


def label_of(field: Node) -> str:
    """All that a field says of what it is for."""
    return f"{field.name}\n{field.placeholder}\n{field.description}"


def holds_a_code(field: Node, window: Node) -> bool:
    """Whether a field holds a code, or one digit of one, by its label or its window's wording."""
    text, label = field.value or "", label_of(field)
    if _is_for(field, _PUBLIC_WORD):
        return False
    is_bare = not label.strip()
    if _CODE.fullmatch(text):
        is_in_page = is_bare and any(other.key == field.key for other in _fields_of_pages(window))
        return bool(is_in_page or _CODE_LABEL.search(label)) or _asks_for_a_code(window)
    if _SHORT_CODE.fullmatch(text):
        return bool(is_bare or _CODE_LABEL.search(label)) and _asks_for_a_code(window)
    if _DIGIT.fullmatch(text):
        return bool(_DIGIT_LABEL.search(label)) or (is_bare and _asks_for_a_code(window))
    return False


def possible_codes(root: Node) -> Iterator[str]:
    """The values in pages that may be codes, since no browser tells a field's `autocomplete`."""
    for field in _fields_of_pages(root):
        if State.EDITABLE in field.states and _CODE.fullmatch(text := field.value or ""):
            if not (_is_for(field, _PUBLIC_WORD) or _is_for(field, _OTHER_NUMBER)):
                yield text


def _is_for(field: Node, things: re.Pattern[str]) -> bool:
    """Whether a field is named for one of some things. "Code from your bank" is not for a bank."""
    name = f"{field.name}\n{field.placeholder}"
    is_named = things.search(name) and not _ABOUT_A_CODE.search(name)
    return bool(is_named or _PUBLIC_CODE.search(name))


def _fields_of_pages(node: Node) -> Iterator[Node]:
    if node.role is Role.WEB_AREA:
        yield from (part for part in node.walk() if part.role in TEXT_ENTRIES)
    else:
        for child in node.children:
            yield from _fields_of_pages(child)


def _asks_for_a_code(window: Node) -> bool:
    wording = (node.name for node in window.walk() if node.role not in TEXT_ENTRIES)
    return any(map(_ASKS_FOR_A_CODE.search, wording))
