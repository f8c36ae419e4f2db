"""Says in a few words what an action has changed."""

from deskhand.engine.relevance import takes_up
from deskhand.tree.diff import Change
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import WINDOWS
from deskhand.tree.text import checked_word, mention, quoted

_STATE_WORDS = {
    State.DISABLED: ("disabled", "enabled"),
    State.SELECTED: ("selected", "not selected"),
    State.EXPANDED: ("expanded", "collapsed"),
}


def describe(found: list[Change], subject: str) -> str:
    """The most telling change. `subject` is what the action was about."""

    def weight(change: Change) -> tuple[bool, ...]:
        _, old, new = change
        node, came_or_went = change.node, not (old and new)
        return (
            came_or_went and bool(node.window),
            came_or_went and node.role in WINDOWS,
            State.POPUP in node.states and not old,
            bool(new and node.window),
            bool(new) and takes_up(node.name, subject),
            bool(old and new and (old.name, old.value) != (new.name, new.value)),
            bool(new),
            not came_or_went,
        )

    change = max(found, key=weight)
    old, new = change.before, change.after
    more = f", and {len(found) - 1} more changed" if len(found) > 1 else ""
    if not (old and new):
        return f"{mention(change.node)} {'appeared' if new else 'went away'}{more}"
    if old.name != new.name:
        return f"{mention(old)} now reads {quoted(new.name)}{more}"
    state = _new_state(old, new)
    return f"{mention(new)} {f'is now {state}' if state else 'changed state'}{more}"


def _new_state(old: Node, new: Node) -> str | None:
    if checked_word(old) != checked_word(new):
        return checked_word(new)
    if old.value != new.value:
        return quoted(new.value or "")
    turned = (state for state in _STATE_WORDS if state in old.states ^ new.states)
    return next((_STATE_WORDS[state][state not in new.states] for state in turned), None)
