"""Keeps apart the objects that a toolkit puts at one path, one after another."""

from deskhand.drivers.linux.atspi.element import AtspiElement


class PathGenerations:
    """Counts the objects that have had each path.

    Only the highest path is ever reused, so only its occupant needs watching.
    """

    def __init__(self) -> None:
        self._highest = (0, "")
        self._occupant = ("", "")
        self._generations: dict[str, int] = {}

    def tell_apart(self, elements: list[AtspiElement]) -> None:
        """Change the key of each element that is not the first to have its path."""
        by_rank = {(len(element.key), element.key): element for element in elements}
        if (watched := by_rank.get(self._highest)) and _likeness(watched) != self._occupant:
            self._generations[watched.key] = self._generations.get(watched.key, 1) + 1
        if by_rank and (highest := max(by_rank)) >= self._highest:
            self._highest = highest
        if watched := by_rank.get(self._highest):
            self._occupant = _likeness(watched)
        for element in elements if self._generations else ():
            element.key = self._key(element.key)
            element.labelled_by = tuple(map(self._key, element.labelled_by))

    def _key(self, key: str) -> str:
        return f"{key} life {self._generations[key]}" if key in self._generations else key


def _likeness(element: AtspiElement) -> tuple[str, str]:
    """What tells an object from the next at its path. A label's or a drop-down's name does not."""
    return element.role, "" if element.role in {"label", "combo box", "frame"} else element.name
