"""Makes a client's toolbox from what it asked for, in its own process or in the host."""

from dataclasses import dataclass, field
from pathlib import Path

from deskhand.config.loading import load_config
from deskhand.engine import Engine, Screenshot, Session
from deskhand.errors import BadArgument
from deskhand.settings import Request, Settings
from deskhand.toolsets.screen.captures import Captures
from deskhand.toolsets.toolbox import Toolbox
from deskhand.trace.writer import Trace

_BROWSER_TRACES = {"on", "on-failure", "always"}


@dataclass(frozen=True)
class ClientPictures:
    """The pictures that a client's coordinates refer to, which may outlast its toolbox."""

    screenshots: dict[int, Screenshot] = field(default_factory=dict)
    captures: Captures = field(default_factory=Captures)


def open_toolbox(
    request: Request, engine: Engine | None = None, pictures: ClientPictures | None = None
) -> Toolbox:
    """A client's toolbox. Without an `engine` to share, it opens its own at the first call."""
    folder = Path(request.folder)
    config = load_config(request.env, folder, folder / request.config if request.config else None)
    choices = config.completed(request.choices)
    Settings.choose(config.env, choices, private=False)

    async def open_session() -> Session:
        if not engine:
            return await Session.open(config.env, choices, headless=request.headless)
        settings = Settings.choose(config.env, choices, private=engine.is_private)
        return Session(engine, settings, screenshots=pictures.screenshots if pictures else None)

    trace = open_trace(request.trace, folder)
    return Toolbox(
        request.toolsets,
        open_session,
        config.env,
        folder,
        judge=request.judge,
        trace=trace,
        captures=pictures.captures if pictures else None,
    )


def open_trace(written: str | None, folder: Path) -> Trace | None:
    if written in _BROWSER_TRACES:
        raise BadArgument(f'--trace takes a folder or off, not "{written}".')
    return None if not written or written == "off" else Trace(folder / written)
