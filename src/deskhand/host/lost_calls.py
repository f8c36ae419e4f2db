"""What a caller is told of a call that the host did not answer."""

from deskhand.errors import DeskhandError, OutcomeUnknown
from deskhand.host.wire import Message, NotSent, WireError
from deskhand.toolsets.base import CodedError
from deskhand.toolsets.toolbox import Toolbox, as_json


def is_action(toolbox: Toolbox, name: str) -> bool:
    """Whether the tool of that name can change anything."""
    return any(
        t["name"] == name and not t["annotations"]["readOnlyHint"] for t in toolbox.listing()
    )


def lost_call_result(toolbox: Toolbox, name: str, failure: WireError) -> Message:
    """The error result for a lost call. An action that was sent has an unknown outcome."""
    error: DeskhandError = CodedError(failure.code, f"{failure} Nothing was changed.")
    if is_action(toolbox, name) and not isinstance(failure, NotSent):
        error = OutcomeUnknown(
            f"{failure} The action had been sent, so its outcome is unknown. Read the state before "
            "you repeat it."
        )
    return as_json(toolbox.failure(name, error))
