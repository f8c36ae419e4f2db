"""The `Controls` of nodes that were seen. The app knows none of them, so it is asked nothing."""

from collections.abc import Callable
from typing import Any, cast

from deskhand.drivers.base import AppAccess, Controls, TextState
from deskhand.sight.layer import Sight
from deskhand.tree.nodes import Node, State


def with_seen_nodes(access: AppAccess, sight: Sight) -> Controls:
    """An app's controls, which also take the nodes that were seen in it."""
    return cast(Controls, _Router(access, sight))


class _Router:
    def __init__(self, access: AppAccess, sight: Sight) -> None:
        self._access = access
        self._sight = sight

    def __getattr__(self, name: str) -> Callable[..., Any]:
        async def call(node: Node, *arguments: object) -> object:
            if State.SEEN in node.states or node.is_unread or State.READ in node.states:
                return self._answer(name, node)
            return await getattr(self._access.controls, name)(node, *arguments)

        return call

    def _answer(self, name: str, node: Node) -> object:
        """Every write is turned down, and no node is known to be current without a new look."""
        text = self._sight.texts.get(node.key, "")
        answers = {
            "text_state": TextState(text, len(text), len(text)),
            "has_focus": State.FOCUSED in node.states,
            "options": [],
        }
        is_optional = name in {"cover", "number_range", "peek", "scrollback"}
        return None if is_optional else answers.get(name, False)
