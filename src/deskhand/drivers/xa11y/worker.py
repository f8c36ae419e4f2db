"""The process that makes every xa11y call, one after another on its only thread.

xa11y has no deadlines, reads the desktop from the environment, and never frees an element. A
process can be killed, given an environment and replaced. Requests and replies are pickles on its
standard input and output: `(method, arguments)`, answered by any number of `("progress", None)` and
then `("result", value)` or `(the error's class name, its message)`.
"""

import contextlib
import pickle
import sys
from collections.abc import Sequence
from typing import Any

import xa11y

from deskhand.drivers.xa11y import platform_quirks
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.drivers.xa11y.walk import Walk, describe
from deskhand.tree.geometry import Rect

if sys.platform == "darwin":
    from deskhand.drivers.macos.elements import not_waiting_for_dialogs as _pressing
    from deskhand.drivers.macos.menus import of_app as _menus
else:
    _pressing = contextlib.nullcontext

    def _menus(pid: int, windows: Sequence[Rect]) -> list[xa11y.Element]:
        return []


Table = tuple[int, bool]
"""Which read an element is from: the app's pid, and whether it reached beyond the view."""


class Worker:
    def __init__(self) -> None:
        self._tables: dict[Table, dict[str, xa11y.Element]] = {}

    def ping(self, pid: int) -> str:
        return _app(pid).name

    def read(self, table: Table, areas: Sequence[Rect]) -> list[RawElement]:
        walk = Walk(areas, offscreen=table[1])
        found: list[Any] = [*_app(table[0]).children(), *_menus(table[0], areas)]
        tops = walk.run(found, lambda: _reply("progress", None))
        self._tables[table] = walk.elements
        return tops

    def reread(self, table: Table, path: str) -> RawElement | None:
        """What is now in an element's place. xa11y's own elements never change."""
        parent, _, index = path.rpartition("/")
        siblings = self._tables[table][parent].children() if parent else []
        found = [describe(path, element) for element in siblings[int(index) :][:1]]
        return next(iter(platform_quirks.mended(found, ())), None)

    def act(self, table: Table, path: str, method: str, *arguments: Any) -> None:
        element = self._tables[table][path]
        if method == "select_text" and "control_type_id" in element.raw:
            # Asked for the end of the text, it selects the last character, which a key would erase.
            raise xa11y.ActionNotSupportedError("select_text")
        if method == "scroll_into_view" and "ax_role" in element.raw:
            # On macOS, xa11y's own does nothing and reports success.
            element.perform_action("scroll_to_visible")
            return
        with _pressing() if method == "perform_action" else contextlib.nullcontext():
            getattr(element, method)(*arguments)


def _app(pid: int) -> xa11y.App:
    return xa11y.App.by_pid(pid, timeout=0)


def _reply(kind: str, value: object) -> None:
    sys.stdout.buffer.write(pickle.dumps((kind, value)))
    sys.stdout.buffer.flush()


def main() -> None:
    worker = Worker()
    with contextlib.suppress(EOFError, BrokenPipeError):
        _reply("result", None)
        while True:
            method, arguments = pickle.load(sys.stdin.buffer)
            try:
                _reply("result", getattr(worker, method)(*arguments))
            except (xa11y.XA11yError, ValueError) as error:
                _reply(type(error).__name__, str(error))


if __name__ == "__main__":
    main()
