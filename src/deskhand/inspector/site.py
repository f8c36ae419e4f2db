"""The inspector's web server: on loopback alone, and for whoever has its token."""

import asyncio
import contextlib
import html
import json
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from deskhand import runtime
from deskhand.errors import BadArgument, NoDesktop, explained
from deskhand.inspector.inspection import Data, Inspection
from deskhand.waiting import uncancellable

_LOOPBACK = "127.0.0.1"
_LARGEST_BODY = 100_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FILES = {
    "/": ("deskhand.inspector", "page.html", "text/html"),
    "/page.js": ("deskhand.inspector", "page.js", "text/javascript"),
    "/page.css": ("deskhand.inspector", "page.css", "text/css"),
    "/theme.css": ("deskhand.reports.html", "theme.css", "text/css"),
}
_T = TypeVar("_T")


@dataclass
class Pause:
    """A run that waits at a failure until the page lets it go on."""

    title: str
    lines: list[str]
    step: str
    """The step that failed, as a spec has it. It is empty for a failure outside the steps."""
    over: asyncio.Event = field(default_factory=asyncio.Event)


class Site:
    """The page and what it calls. Its owner says what is inspected, which may change."""

    def __init__(self) -> None:
        self.inspection: Inspection | None = None
        self.caption = ""
        """What is shown, or else what is waited for."""
        self.pause: Pause | None = None
        self.url = ""
        """The address with the token. A fragment is sent to no server, and so is in no log."""
        self._token = secrets.token_urlsafe(24)
        self._hosts: set[str] = set()

    @contextlib.asynccontextmanager
    async def serving(self, port: int = 0) -> AsyncIterator[None]:
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except (OSError, OverflowError) as error:
            why = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise BadArgument(f"Cannot listen on port {port}: {why}. Choose another.") from None
        port = listener.getsockname()[1]
        self._hosts = {f"{name}:{port}" for name in (_LOOPBACK, "localhost")}
        self.url = f"http://{_LOOPBACK}:{port}/#{self._token}"
        server = _Server(
            uvicorn.Config(
                self._app(),
                log_config=None,
                log_level="critical",
                lifespan="off",
                proxy_headers=False,
                timeout_graceful_shutdown=1,
            )
        )
        with listener:
            task = asyncio.create_task(server.serve([listener]))
            try:
                yield
            finally:
                server.should_exit = True
                await uncancellable(task)

    @contextlib.contextmanager
    def in_browser(self, env: Mapping[str, str]) -> Iterator[None]:
        """Open the page for a person at a terminal, if they have a screen.

        It goes through a private file, since other users can read a browser's command line.
        """
        has_screen = sys.platform != "linux" or env.get("DISPLAY") or env.get("WAYLAND_DISPLAY")
        if not (has_screen and sys.stderr.isatty()):
            yield
            return
        with tempfile.TemporaryDirectory(dir=runtime.user_folder()) as folder:
            file = Path(folder, "inspector.html")
            file.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(self.url)}">')
            threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
            yield

    def _app(self) -> Starlette:
        calls = {
            "view": self._view,
            "open": self._open,
            "element": lambda given: self._current.element(_member(given, "id", int)),
            "try": lambda given: self._current.trial(_member(given, "text", str)),
            "step": lambda given: self._current.run(_member(given, "text", str)),
            "continue": self._continue,
        }
        routes = [Route(path, _file) for path in _FILES]
        routes += [
            Route(f"/api/{name}", self._endpoint(call), methods=["POST"])
            for name, call in calls.items()
        ]
        guard = Middleware(BaseHTTPMiddleware, dispatch=self._guard)
        return Starlette(routes=routes, middleware=[guard])

    async def _guard(self, request: Request, answer: RequestResponseEndpoint) -> Response:
        reason = self._objection(request)
        response = PlainTextResponse(reason, 403) if reason else await answer(request)
        response.headers.update(_HEADERS)
        return response

    def _objection(self, request: Request) -> str:
        """Why a request is refused. Any page that the person visits can send one to loopback."""
        headers = request.headers
        if (host := headers.get("host")) not in self._hosts:
            return "The inspector answers only at its own address."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The inspector answers only its own page."
        given = headers.get("authorization", "").encode("latin-1")
        is_known = secrets.compare_digest(given, f"Bearer {self._token}".encode())
        if not is_known and request.scope["path"] not in _FILES:
            return "Open the whole address that Deskhand printed, with the token after its #."
        return ""

    def _endpoint(
        self, call: Callable[[Data], Awaitable[Data]]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            inspection, status = self.inspection, 200
            try:
                data = await call(await _arguments(request))
            except Exception as error:
                data, status = {"error": str(explained(error))}, 400
            if inspection:
                # The pixels have been blacked out, and their encoding is no text to be masked.
                picture = {"picture": data.pop("picture")} if "picture" in data else {}
                data = inspection.session.secrets.mask_data(data) | picture
            return Response(json.dumps(data), status, media_type="application/json")

        return endpoint

    @property
    def _current(self) -> Inspection:
        if not self.inspection:
            raise NoDesktop(self.caption)
        return self.inspection

    async def _view(self, given: Data) -> Data:
        known = set(map(str, _member(given, "known", list)))
        caption, pause, inspection = self.caption, self.pause, self.inspection
        shown = pause and {"title": pause.title, "lines": pause.lines, "step": pause.step}
        showing = None if given.get("showing") is None else _member(given, "showing", int)
        view = await inspection.view(known, showing) if inspection else {}
        return {"caption": caption, "pause": shown, **view}

    async def _open(self, given: Data) -> Data:
        inspection, pid = self._current, _member(given, "pid", int)
        await inspection.attach(await inspection.session.find_app(str(pid)))
        return {}

    async def _continue(self, _: Data) -> Data:
        if self.pause:
            self.pause.over.set()
        return {}


class _Server(uvicorn.Server):
    """A server that leaves Ctrl-C to the command that it is a part of."""

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


async def _file(request: Request) -> Response:
    package, name, kind = _FILES[request.scope["path"]]
    return Response(files(package).joinpath(name).read_bytes(), media_type=kind)


async def _arguments(request: Request) -> Data:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > _LARGEST_BODY:
        raise BadArgument(f"A request gives its length, of at most {_LARGEST_BODY:,} bytes.")
    try:
        given = await request.json()
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise BadArgument("A request is a JSON object.")
    return given


def _member(given: Data, name: str, kind: type[_T]) -> _T:
    if not isinstance(value := given.get(name), kind):
        raise BadArgument(f'"{name}" is missing, or of the wrong type.')
    return value
