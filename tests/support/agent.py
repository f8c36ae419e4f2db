"""A real MCP client, talking to a real `deskhand mcp` process."""

import base64
import contextlib
import io
import json
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from support.waiting import eventually

DESKHAND = str(Path(sys.executable).with_name("deskhand"))


@dataclass
class Reply:
    text: str
    is_error: bool
    png: bytes | None

    @property
    def image(self):
        return Image.open(io.BytesIO(self.png)).convert("RGB")

    @property
    def effect(self):
        return re.search(r"^Effect: (\w+)", self.text, re.M)[1]

    @property
    def route(self):
        return re.search(r"Route: (\w+)\.$", self.text)[1]

    def lines(self, pattern):
        """The numbered lines whose text after the number, without its traits, fits a pattern."""
        found = re.findall(r"^\t*(\d+) (.*)$", self.text, re.M)
        plain = [(n, re.sub(r" \([a-z, -]+\)", "", line, count=1), line) for n, line in found]
        return [(n, line) for n, bare, line in plain if re.match(rf"(?:{pattern})(\W|$)", bare)]

    def id(self, pattern):
        assert self.lines(pattern), f"no {pattern!r} in:\n{self.text}"
        return self.lines(pattern)[0][0]

    def line(self, pattern):
        return dict(self.lines(pattern))[self.id(pattern)]


@dataclass
class Agent:
    portal: object
    client: Client
    pid: int

    def start(self, tool, **arguments):
        """Make a call without waiting for it. The future gives its `Reply`."""

        async def call():
            result = await self.client.call_tool(tool, arguments)
            images = [base64.b64decode(c.data) for c in result.content if c.type == "image"]
            text = "".join(c.text for c in result.content if c.type == "text")
            return Reply(text, result.is_error, images[0] if images else None)

        return self.portal.start_task_soon(call)

    def attempt(self, tool, **arguments):
        return self.start(tool, **arguments).result()

    def call(self, tool, **arguments):
        reply = self.attempt(tool, **arguments)
        assert not reply.is_error, reply.text
        return reply

    def fails(self, tool, **arguments):
        reply = self.attempt(tool, **arguments)
        assert reply.is_error, reply.text
        return reply.text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools


class Driven:
    """One app through the indexed tools. Elements are named by a pattern for their line."""

    def __init__(self, agent, app, shows):
        self.agent, self.app = agent, str(app)
        self.wait_for(shows)

    def wait_for(self, pattern, seconds=30):
        def shown():
            self.last = self.agent.attempt("get_app_state", app=self.app)
            return self.last.lines(pattern)

        try:
            eventually(shown, seconds)
        except AssertionError:
            raise AssertionError(f"no {pattern!r} in:\n{self.last.text}") from None
        return self.last

    def state(self, **limits):
        return self.do("get_app_state", **limits)

    def do(self, tool, element=None, **arguments):
        self.last = self.agent.call(tool, **self.arguments(element, arguments))
        return self.last

    def fails(self, tool, element=None, **arguments):
        return self.agent.fails(tool, **self.arguments(element, arguments))

    def click(self, element, **arguments):
        return self.do("click", element, **arguments)

    def set(self, element, value):
        return self.do("set_value", element, value=value)

    def arguments(self, element, others):
        index = {"element_index": self.last.id(element)} if element else {}
        return {"app": self.app, **index, **others}


def without_clients(env, home):
    """For `doctor`, which would start the servers that the developer's own clients name."""
    homes = ("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
    return {**env, **dict.fromkeys((*homes, "XDG_CONFIG_HOME"), str(home))}


@contextlib.contextmanager
def connect(env, *flags, cwd=None, command=(DESKHAND, "mcp"), **client_options):
    server = StdioServerParameters(
        command=command[0], args=[*command[1:], *flags], env=dict(env), cwd=cwd
    )
    before = set(psutil.Process().children())
    with start_blocking_portal() as portal:
        connection = portal.wrap_async_context_manager(Client(server, **client_options))
        client = connection.__enter__()
        try:
            (process,) = set(psutil.Process().children()) - before
            yield Agent(portal, client, process.pid)
        finally:
            # A test's failure is kept from the client, which would wrap it in exception groups.
            connection.__exit__(None, None, None)


class Stepping:
    """One app through the step tools, whose answers are JSON."""

    def __init__(self, agent):
        self.agent, self.texts = agent, []

    def call(self, tool, **arguments):
        self.texts.append(self.agent.call(tool, **arguments).text)
        return json.loads(self.texts[-1])

    def open(self, pid, shows, *, seen=False, **arguments):
        eventually(lambda: not self.agent.attempt("open", pid=pid).is_error)
        eventually(lambda: any(shows in line for line in self._lines(seen)))
        return self.call("open", pid=pid, **arguments)

    def _lines(self, seen):
        """A snapshot's lines. An app that is slow to get its tree is seen at first."""
        lines = self.agent.attempt("snapshot").text.split("\\n")
        return [line for line in lines if seen or "seen]" not in line]

    def attempt(self, **step):
        return self.call("step", step=step)

    def step(self, **step):
        result = self.attempt(**step)
        assert result["status"] == "pass", result
        return result

    def answers(self, *claims, **arguments):
        found = self.call("ask", claims=claims, **arguments)["answers"]
        return [answer["answer"] for answer in found]

    def id(self, line):
        return re.search(rf"{re.escape(line)}.* (#\d+)$", self.call("snapshot")["aria"], re.M)[1]


class Pointing:
    """A display through the screen tools. Points are the screen's own pixels."""

    def __init__(self, agent, display=1):
        self.agent, self.display = agent, display

    def call(self, tool, **arguments):
        return json.loads(self.agent.call(f"computer_use_{tool}", **arguments).text)

    def code(self, tool, **arguments):
        return json.loads(self.agent.fails(f"computer_use_{tool}", **arguments))["error"]["code"]

    def lease(self):
        seen = self.call("observe", display_id=self.display)
        return {key: seen[key] for key in ("capture_id", "topology_version")} | {"intent": "test"}

    def grid(self, x, y, prefix=""):
        shown = self.call("status")["topology"]["displays"][self.display - 1]
        x, y = x - shown["origin_x"], y - shown["origin_y"]
        across, down = x / shown["width_points"], y / shown["height_points"]
        return {f"{prefix}x": math.ceil(across * 1000), f"{prefix}y": math.ceil(down * 1000)}

    def bounds(self, app, title):
        def search(node):
            yield from [node["bounds"]] * (node.get("title") == title)
            for child in node.get("children", ()):
                yield from search(child)

        return next(search(self.call("ax_tree", app_id=str(app))["tree"]))

    def at(self, app, title):
        box = self.bounds(app, title)
        return self.grid(box["x"] + box["width"] // 2, box["y"] + box["height"] // 2)

    def act(self, tool, **arguments):
        return self.call(tool, **self.lease(), **arguments)
