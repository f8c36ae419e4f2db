"""Reads the ids that an app's author gave its elements."""

import re

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement

# Where a Qt object has no name of its own, its class or one of Qt's names stands in.
_STAND_IN = re.compile(r"Q[A-Z]\w+|qt_\w+")


async def read_toolkit_ids(connection: AppConnection, elements: list[AtspiElement]) -> None:
    """Fill in a page's `id`, Qt's objectName, or the accessible id of any other toolkit."""
    if connection.toolkit.quirks.is_browser:
        answers = await connection.ask(
            [e.ref.call("Accessible", "GetAttributes") for e in elements]
        )
        found = [(attributes or {}).get("id") for attributes in answers]
    else:
        found = await connection.ask([e.ref.get("Accessible", "AccessibleId") for e in elements])
    for element, text in zip(elements, found, strict=True):
        if text and connection.toolkit.ids_are_paths:
            own = text.rpartition(".")[2]
            text = "" if element.cell or _STAND_IN.fullmatch(own) else own
        element.toolkit_id = text or ""
