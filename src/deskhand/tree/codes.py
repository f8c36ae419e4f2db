"""Finds one-time codes in fields, by their form and by the words around them."""

import re
from collections.abc import Iterator

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role

# RFC 4226 gives a code six to eight digits. Some services send fewer.
_CODE = re.compile(r"\d{6,8}|\d{3,4}[ -]\d{3,4}", re.ASCII)
_SHORT_CODE = re.compile(r"\d{4,5}|\d\d[ -]\d\d", re.ASCII)
_CODE_WITH_LETTERS = re.compile(r"(?=.*\d|[^a-z]+$)(\w{4,10}|\w{3,5}[ -]\w{3,5})", re.ASCII)
_CHARACTER = re.compile(r"[\dA-Za-z]", re.ASCII)
_FEWEST_SLOTS = 4
_CODE_WORD = (
    r"([ck]ode?|código|codice|koodi|kód|kodu?|\bmã|κωδικ\w*|код\w*|\btan)\b"
    r"|验证码|驗證碼|コード|코드|인증|認証|رمز|קוד|कोड|รหัส"
)
_CODE_LABEL = re.compile(
    rf"{_CODE_WORD}"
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
_SPEAKS_OF_A_CODE = re.compile(
    rf"{_CODE_WORD}|\b(pin|digits|verif\w*|sms|texted)\b",
    re.IGNORECASE,
)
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
    r"|year|jahr|année|año|plz|port\b|room|seats|units|distance|mileage|"
    r"odometer|population|score|result|date|datum|fecha|time|search|filter|find"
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
    is_bare = not label.strip()
    if _CODE.fullmatch(text):
        is_in_page = is_bare and any(field.key == o.key for p in _pages(window) for o in p.walk())
        is_code = bool(is_in_page or _CODE_LABEL.search(label)) or _asks_for_a_code(window)
    elif _SHORT_CODE.fullmatch(text) or _CODE_WITH_LETTERS.fullmatch(text):
        is_code = bool(is_bare or _CODE_LABEL.search(label)) and _asks_for_a_code(window)
    elif _CHARACTER.fullmatch(text):
        is_slot = is_bare or _is_one_of_a_row(field, window)
        is_code = bool(_DIGIT_LABEL.search(label)) or (is_slot and _asks_for_a_code(window))
    else:
        return False
    return is_code and not _is_for(field, _PUBLIC_WORD)


def possible_codes(node: Node, page: Node | None = None) -> Iterator[str]:
    """The values of fields that may be codes. No browser tells a field's `autocomplete`."""
    if node.role in TEXT_ENTRIES and State.EDITABLE in node.states:
        if _may_hold_a_code(node, page):
            yield node.value or ""
    for child in node.children:
        yield from possible_codes(child, page or (node if node.role is Role.WEB_AREA else None))


def _may_hold_a_code(field: Node, page: Node | None) -> bool:
    if _CODE.fullmatch(field.value or ""):
        is_possible = page is not None
    elif _SHORT_CODE.fullmatch(field.value or ""):
        # Such numbers are common, and a page that wants a code has to say so to its reader.
        wording = (_PUBLIC_CODE.sub("", label_of(node)) for node in (page or field).walk())
        is_possible = any(map(_SPEAKS_OF_A_CODE.search, wording))
        is_possible |= bool(
            _CODE_LABEL.search(label_of(field)) or (page and _asks_for_a_code(page))
        )
    else:
        return False
    return is_possible and not (_is_for(field, _PUBLIC_WORD) or _is_for(field, _OTHER_NUMBER))


def _is_one_of_a_row(field: Node, window: Node) -> bool:
    """Whether it is one of some fields on a line, labelled alike, that hold a character at most."""
    short = (n for n in window.walk() if n.role in TEXT_ENTRIES and len(n.value or "") <= 1)
    level = [n for n in short if n.bounds and field.bounds and n.bounds.level_with(field.bounds)]
    words = set(re.findall(r"[^\W\d]+", label_of(field)))
    return sum(not words.isdisjoint(label_of(n).split()) for n in level) >= _FEWEST_SLOTS


def _is_for(field: Node, things: re.Pattern[str]) -> bool:
    """Whether a field is named for one of some things. "Code from your bank" is not for a bank."""
    name = f"{field.name}\n{field.placeholder}"
    is_named = things.search(name) and not _ABOUT_A_CODE.search(name)
    return bool(is_named or _PUBLIC_CODE.search(name))


def _pages(root: Node) -> Iterator[Node]:
    return (node for node in root.walk() if node.role is Role.WEB_AREA)


def _asks_for_a_code(window: Node) -> bool:
    wording = (node.name for node in window.walk() if node.role not in TEXT_ENTRIES)
    return any(map(_ASKS_FOR_A_CODE.search, wording))
