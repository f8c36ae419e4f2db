"""The process that makes every xa11y call, one after another on its only thread.

xa11y has no deadlines, reads the desktop from the environment, and never frees an element. A
process can be killed, given an environment and replaced. `messages` has what it is told and says.
"""

import contextlib
import pickle
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import xa11y

from deskhand.drivers.xa11y import messages, platform_quirks
from deskhand.drivers.xa11y.messages import Cause, Change, Plain, Scope
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.drivers.xa11y.walk import Walk, describe
from deskhand.tree.geometry import Rect

if sys.platform == "darwin":
    from deskhand.drivers.macos.elements import not_waiting_for_dialogs as _pressing
    from deskhand.drivers.macos.elements import value_at as _value_at
    from deskhand.drivers.macos.menus import of_app as _menus
else:
    _pressing = contextlib.nullcontext

    def _menus(pid: int, windows: Sequence[Rect]) -> list[xa11y.Element]:
        return []

    def _value_at(pid: int, role: str, box: Rect) -> tuple[Any, bool] | None:
        return None


class Worker:
    def __init__(self) -> None:
        self._elements: dict[Scope, dict[str, xa11y.Element]] = {}

    def answer(self, request: messages.Request[Any]) -> messages.Result | messages.Failure:
        try:
            return messages.Result(self._carry_out(request))
        except (xa11y.XA11yError, ValueError) as error:
            return messages.Failure(_cause(error), str(error))

    def _carry_out(self, request: messages.Request[Any]) -> object:
        match request:
            case messages.Ping(pid):
                _app(pid)
            case messages.Read(scope, areas):
                return self._read(scope, areas)
            case messages.Reread(scope, path):
                return self._reread(scope, path)
            case messages.Write(scope, path, change):
                write(self._elements[scope][path], change)
        return None

    def _read(self, scope: Scope, areas: Sequence[Rect]) -> list[RawElement]:
        walk = Walk(areas, partial(_value_at, scope.pid), offscreen=scope.offscreen)
        found: list[Any] = [*_app(scope.pid).children(), *_menus(scope.pid, areas)]
        tops = walk.run(found, lambda: _reply(messages.Progress()))
        self._elements[scope] = walk.elements
        return tops

    def _reread(self, scope: Scope, path: str) -> RawElement | None:
        # xa11y's own elements never change, so their parent is asked for them again.
        parent, _, index = path.rpartition("/")
        siblings = self._elements[scope][parent].children() if parent else []
        value_at = partial(_value_at, scope.pid)
        found = [describe(path, element, value_at) for element in siblings[int(index) :][:1]]
        return next(iter(platform_quirks.mended(found, ())), None)


def write(element: xa11y.Element, change: Change) -> None:
    match change:
        case messages.Perform(action):
            with _pressing():
                element.perform_action(action)
        case messages.SetText(text):
            element.set_value(text)
        case messages.SetNumber(number):
            element.set_numeric_value(number)
        case messages.PutCaret() if "control_type_id" in element.raw:
            # Asked for the end of the text, it selects the last character, which a key would erase.
            raise xa11y.ActionNotSupportedError("select_text")
        case messages.PutCaret(offset):
            element.select_text(offset, offset)
        case Plain.FOCUS:
            element.focus()
        case Plain.SELECT:
            element.select()
        case Plain.REVEAL if "ax_role" in element.raw:
            # On macOS, xa11y's own does nothing and reports success.
            element.perform_action("scroll_to_visible")
        case Plain.REVEAL:
            element.scroll_into_view()


def _cause(error: Exception) -> Cause:
    match error:
        case xa11y.ActionNotSupportedError() | xa11y.InvalidActionDataError():
            return Cause.UNSUPPORTED
        case xa11y.SelectorNotMatchedError():
            return Cause.NOT_FOUND
        case xa11y.PermissionDeniedError():
            return Cause.NO_PERMISSION
    return Cause.OTHER


def _app(pid: int) -> xa11y.App:
    return xa11y.App.by_pid(pid, timeout=0)


def _reply(reply: messages.Reply) -> None:
    sys.stdout.buffer.write(pickle.dumps(reply))
    sys.stdout.buffer.flush()


def main() -> None:
    worker = Worker()
    with contextlib.suppress(EOFError, BrokenPipeError):
        _reply(messages.Result())
        while True:
            _reply(worker.answer(pickle.load(sys.stdin.buffer)))


if __name__ == "__main__":
    main()
