"""Keeps apart the objects that a toolkit puts at one path, one after another."""

from deskhand.drivers.linux.atspi.element import Element


class Lives:
    """Only the highest path is ever reused, so only its holder needs watching."""

    def __init__(self) -> None:
        self._highest = (0, "")
        self._holder = ("", "")
        self._lives: dict[str, int] = {}

    def tell_apart(self, elements: list[Element]) -> None:
        """Change the key of each element that is not the first to have its path."""
        by_rank = {(len(element.key), element.key): element for element in elements}
        if (watched := by_rank.get(self._highest)) and _likeness(watched) != self._holder:
            self._lives[watched.key] = self._lives.get(watched.key, 1) + 1
        if by_rank and (highest := max(by_rank)) >= self._highest:
            self._highest = highest
        if watched := by_rank.get(self._highest):
            self._holder = _likeness(watched)
        for element in elements if self._lives else ():
            element.key = self._key(element.key)
            element.labelled_by = tuple(map(self._key, element.labelled_by))

    def _key(self, key: str) -> str:
        return f"{key} life {self._lives[key]}" if key in self._lives else key


def _likeness(element: Element) -> tuple[str, str]:
    """The name of a label or a drop-down is its content, and no sign of another object."""
    return element.role, "" if element.role in {"label", "combo box", "frame"} else element.name
