"""Recognises events that only repeat an object's name or description."""

from dbus_fast import Message

from deskhand.drivers.linux.atspi.protocol import Ref

_WORDED = {"accessible-name", "accessible-description"}
_MOST_REMEMBERED = 5000


class DuplicateEvents:
    """The last name and description that each object announced.

    A widget may name itself anew whenever it is asked for, so that each read outdates itself.
    """

    def __init__(self) -> None:
        self._last_text: dict[tuple[Ref, str], str] = {}

    def is_repeat(self, source: Ref, event: Message) -> bool:
        if event.member != "PropertyChange" or event.body[0] not in _WORDED:
            return False
        if len(self._last_text) > _MOST_REMEMBERED:
            self._last_text.clear()
        topic, words = (source, event.body[0]), event.body[3].value
        earlier, self._last_text[topic] = self._last_text.get(topic), words
        # A toolkit that leaves the words out of its events may have changed them.
        return isinstance(words, str) and words not in {"", "0"} and words == earlier
