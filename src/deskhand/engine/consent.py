"""Asks the person before a control that sends, deletes, pays, approves or uploads is pressed."""

import re
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

from deskhand.drivers.base import App
from deskhand.errors import Forbidden
from deskhand.tree.text import quoted

Ask = Callable[[str], Awaitable[bool]]
"""Puts a question to the person. One that fails gives False."""

ask: ContextVar[Ask | None] = ContextVar("ask", default=None)
"""Set for the length of a call whose client can ask."""

_CONSEQUENTIAL = re.compile(
    r"\b(send|submit|post|publish|reply|share|tweet|delete|remove|erase|discard|wipe|destroy"
    r"|uninstall|(move to|empty)( the)? (trash|bin|wastebasket)|pay|buy|purchase|check ?out|donate"
    r"|transfer|(place|confirm|complete)( your| the)? (order|payment|booking)|order now|book now"
    r"|approve|authori[sz]e|allow|grant|accept|agree|upload"
    r"|senden|löschen|entfernen|bezahlen|kaufen|hochladen|envoyer|supprimer|payer|acheter"
    r"|enviar|eliminar|borrar|excluir|pagar|comprar|invia|elimina|отправить|удалить|оплатить)\b"
    r"|发送|删除|支付|购买|上传|送信|削除|購入",
    re.IGNORECASE,
)
_AFFIRMATIVE = re.compile(r"(ok|yes|confirm|continue|proceed)\b", re.IGNORECASE)
# Answering may close the menu that holds the control, so a yes lasts until it has been used.
_YES_SECONDS = 60


def is_consequential(name: str, asked: str = "") -> bool:
    """`asked` is the text of the dialog that the control answers."""
    return bool(_CONSEQUENTIAL.search(f"{name} {asked}" if _AFFIRMATIVE.match(name) else name))


class Consent:
    """One client's unused answers."""

    def __init__(self) -> None:
        self._given: dict[tuple[int, str], float] = {}

    async def obtain(self, app: App, name: str, where: str, question: Ask) -> bool:
        """Raise unless the person agrees. Says whether they had to be asked."""
        key = (app.pid, _plain(name))
        if time.monotonic() < self._given.get(key, 0):
            return False
        if not await question(
            f"Let the agent press {quoted(name)} in {quoted(where)} ({quoted(app.name)})?"
        ):
            raise Forbidden(
                f"The person did not approve pressing {quoted(name)}, so it was not pressed. Do "
                "not try it another way; ask them what they want."
            )
        self._given[key] = time.monotonic() + _YES_SECONDS
        return True

    def spend(self, app: App, name: str) -> None:
        self._given.pop((app.pid, _plain(name)), None)


def _plain(name: str) -> str:
    return name.casefold().strip().rstrip(".…")
