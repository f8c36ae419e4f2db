"""What a caller is told of a call that the host did not answer."""

from deskhand.errors import DeskhandError, OutcomeUnknown
from deskhand.host.wire import Message, NotSent, WireError
from deskhand.toolsets.leases import Coded
from deskhand.toolsets.toolbox import Toolbox, as_json


def acts(toolbox: Toolbox, name: str) -> bool:
    return any(
        t["name"] == name and not t["annotations"]["readOnlyHint"] for t in toolbox.listing()
    )


def unanswered(toolbox: Toolbox, name: str, trouble: WireError) -> Message:
    error: DeskhandError = Coded(trouble.code, f"{trouble} Nothing was changed.")
    if acts(toolbox, name) and not isinstance(trouble, NotSent):
        error = OutcomeUnknown(
            f"{trouble} The action had been sent, so its outcome is unknown. Read the state before "
            "you repeat it."
        )
    return as_json(toolbox.failure(name, error))
