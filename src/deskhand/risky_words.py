"""The one list of words that mark a control as risky, in two grades."""

import re

# What reaches other people, costs money or destroys data. The person is asked before it is pressed.
_GRAVE = (
    *("send", "submit", "post", "publish", "reply", "share", "tweet", "upload"),
    *("delete", "remove", "erase", "discard", "wipe", "destroy", "uninstall"),
    "(move to|empty)( the)? (trash|bin|wastebasket)",
    *("pay", "buy", "purchase", "check ?out", "donate", "transfer", "order now", "book now"),
    "(place|confirm|complete)( your| the)? (order|payment|booking)",
    *("approve", "authori[sz]e", "allow", "grant", "accept", "agree"),
    *("senden", "löschen", "entfernen", "bezahlen", "kaufen", "hochladen"),
    *("envoyer", "supprimer", "payer", "acheter"),
    *("enviar", "eliminar", "borrar", "excluir", "pagar", "comprar", "invia", "elimina"),
    *("отправить", "удалить", "оплатить"),
)
_GRAVE_UNSPACED = ("发送", "删除", "支付", "购买", "上传", "送信", "削除", "購入")
# What may be hard to undo, but too often is harmless (Format, Sign in, Apply) to ask about.
_DOUBTFUL = (
    *("trash", "format", "reset", "overwrite", "replace all", "empty", "forward", "order"),
    *("confirm", "sign", "quit", "shut ?down", "restart", "log ?out"),
    *("don.t save", "without saving", "yes", "ok", "apply"),
)


def _pattern(words: tuple[str, ...], ending: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(words)}){ending}\b|{'|'.join(_GRAVE_UNSPACED)}", re.I)


_NEEDS_APPROVAL = _pattern(_GRAVE)
_HARD_TO_UNDO = _pattern(
    tuple(f"{word}?" if word.endswith("e") else word for word in (*_GRAVE, *_DOUBTFUL)),
    "(s|d|t?ed|t?ing|ion|al|ment|ation)?",
)
_AFFIRMATIVE = re.compile(r"(ok|yes|confirm|continue|proceed)\b", re.IGNORECASE)


def needs_approval(label: str, dialog_text: str = "") -> bool:
    """Whether the person is asked before a control is pressed. A Yes goes by its dialog's text."""
    words = f"{label} {dialog_text}" if _AFFIRMATIVE.match(label) else label
    return bool(_NEEDS_APPROVAL.search(words))


def is_hard_to_undo(words: str) -> bool:
    """Whether a planned step is marked as risky: for any word of the list, in any of its forms."""
    return bool(_HARD_TO_UNDO.search(words))
