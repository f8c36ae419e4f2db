"""What passes over the host's socket: JSON objects, each after four bytes that give its length."""

import contextlib
import dataclasses
import json
import os
import re
import sys
from typing import Any

from deskhand.errors import DeskhandError
from deskhand.settings import Choices, Guards, Request

HEADER_BYTES = 4
LARGEST_FRAME = 16 << 20
HEARTBEAT_SECONDS = 1
"""How often the host says that it is still at work, since a call may rightly take minutes."""
SILENCE_SECONDS = 10.0
"""How long a host may say nothing before it is taken to hang."""
# What the config files, the settings and the judge go by.
_NEEDED = re.compile(
    r"(DESKHAND|OPEN_COMPUTER_USE|PLAIN|JEV|TYPESAFE)_.*|AI_GATEWAY_API_KEY"
    r"|HOME|USERPROFILE|XDG_CONFIG_HOME|(?i:(https|no)_proxy)"
)
Message = dict[str, Any]


class WireError(DeskhandError):
    """The failure of a request to the host. Its code is one of the screen tools'."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class NotSent(WireError):
    """A `WireError` for a request that the host cannot have received."""


def disconnect_error() -> WireError:
    return WireError("EOF", "The connection to the host was lost.")


def silence_error() -> WireError:
    return WireError("TIMEOUT", f"The host said nothing for {SILENCE_SECONDS:g} s.")


def encode(message: Message) -> bytes:
    body = json.dumps(message).encode()
    if len(body) > LARGEST_FRAME:
        raise NotSent("REQUEST_TOO_LARGE", "The request is over the host's limit of 16 MiB.")
    return len(body).to_bytes(HEADER_BYTES) + body


def body_length(header: bytes) -> int:
    if (length := int.from_bytes(header)) > LARGEST_FRAME:
        raise WireError("RESPONSE_TOO_LARGE", "A frame is over the limit of 16 MiB.")
    return length


def decode(body: bytes) -> Message:
    with contextlib.suppress(ValueError, RecursionError):
        message = json.loads(body.decode())
        if isinstance(message, dict) and isinstance(message.get("id"), str):
            return message
    raise WireError("INVALID_RESPONSE", "A frame is not a JSON object with a string as its id.")


def refusal(number: str, code: str, message: str) -> Message:
    return {"id": number, "success": False, "error": {"code": code, "message": message}}


def data_of(reply: Message) -> Message:
    match reply:
        case {"success": True, "data": dict(data)}:
            return data
        case {"success": False, "error": {"code": str(code), "message": str(message)}}:
            raise WireError(code, message)
    raise WireError("INVALID_RESPONSE", "The host's reply has neither data nor an error.")


def pack_request(request: Request) -> Message:
    env = {name: value for name, value in request.env.items() if _NEEDED.fullmatch(name)}
    return dataclasses.asdict(dataclasses.replace(request, env=env))


def unpack_request(data: Message) -> Request:
    def tupled(fields: Message) -> Message:
        return {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}

    request, choices = tupled(data), tupled(data["choices"])
    choices["guards"] = Guards(**tupled(choices["guards"]))
    request["choices"] = Choices(**choices)
    return Request(**request)


def installed_version() -> str:
    """Deskhand's version, from the name of its metadata folder.

    Importing importlib.metadata takes longer than a whole call through the host.
    """
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.startswith("deskhand-") and name.endswith(".dist-info"):
                    return name.removeprefix("deskhand-").removesuffix(".dist-info")
    from importlib.metadata import version

    return version("deskhand")


def version_mismatch(hosts: object, clients: object) -> str:
    return (
        f"The running host is Deskhand {hosts}, and this is {clients}. Replace it with: "
        "deskhand host stop && deskhand host start"
    )
