"""Hands jobs to a model one after another, counts what it spends, and checks each from outside.

It puts two commands into a folder: `job`, and `tool` for MCP or `deskhand` for the shell. The model
needs those and the skill, and nothing else. docs/scoreboard.md has the method.
"""

import argparse
import contextlib
import json
import shlex
import subprocess
import sys
import time
from multiprocessing.connection import Listener
from pathlib import Path

from scoreboard import DONE, FAILED, FALSE_SUCCESS, Score, set_up, typical  # isort: skip

import tasks
from stage import SCREEN, Stage, is_met
from support.agent import DESKHAND, Agent, connect

from deskhand.headless.desktop import PrivateDesktop

# Commands that one shell runs are one call of the model's.
CLIENT = """#!{python} -I
import os, sys
from multiprocessing.connection import Client
with Client({socket!r}) as server:
    given = sys.stdin.read() if "-" in sys.argv else ""
    server.send(([os.path.basename(sys.argv[0]), *sys.argv[1:]], given, os.getppid()))
    text, code = server.recv()
print(text)
sys.exit(code)
"""
Answer = tuple[str, int]


def call_tool(agent: Agent, words: list[str], picture: Path) -> Answer:
    try:
        name, arguments = words[0], json.loads(words[1] if words[1:] else "{}")
    except (IndexError, ValueError):
        return "Usage: tool NAME 'JSON'", 2
    reply = agent.attempt(name, **arguments)
    if reply.png:
        picture.write_bytes(reply.png)
    return reply.text + (f"\n[picture: {picture}]" if reply.png else ""), int(reply.is_error)


def run_command(stage: Stage, words: list[str], given: str = "") -> Answer:
    argv, env = [DESKHAND, *words], stage.desktop.env
    done = subprocess.run(
        argv, env=env, cwd=stage.folder, input=given, text=True, capture_output=True
    )
    return (done.stdout + done.stderr).rstrip(), done.returncode


class Proctor:
    """The end of the socket that the model's commands talk to."""

    def __init__(self, folder: Path, via: str) -> None:
        self.folder, self.via = folder, via
        self.listener = Listener(socket := str(folder / "socket"))
        for name in ("job", "tool" if via == "mcp" else "deskhand"):
            (folder / name).write_text(CLIENT.format(python=sys.executable, socket=socket))
            (folder / name).chmod(0o755)
        self.waiting = self.listener.accept()
        self.waiting.recv()

    def answer(self, text: str, code: int = 0) -> None:
        with self.waiting, contextlib.suppress(OSError):
            self.waiting.send((text, code))

    def watch(self, name: str) -> Score:
        """Set a job up, and pass the model's calls on until it says `job done` or `job give-up`."""
        score, shell = Score(), 0
        with contextlib.ExitStack() as stack:
            desktop = stack.enter_context(PrivateDesktop(SCREEN))
            stage = stack.enter_context(Stage(desktop))
            check = set_up(name, stage)
            log = stack.enter_context((self.folder / f".{name}.log").open("w", buffering=1))
            agent = stack.enter_context(connect(desktop.env, cwd=stage.folder))
            stack.callback(run_command, stage, ["close"])
            request = " ".join(vars(tasks)[name.replace("-", "_")].__doc__.split())
            self.answer(f"{request}\nThe home folder is {stage.folder}.")
            while True:
                self.waiting = self.listener.accept()
                (command, *words), given, parent = self.waiting.recv()
                if command == "job" and words in (["done"], ["give-up"]):
                    break
                if command == "job":
                    self.answer(definitions(agent) if words == ["tools"] else request)
                    continue
                began, picture = time.perf_counter(), self.folder / f"{name}-{score.calls}.png"
                if command == "tool":
                    text, code = call_tool(agent, words, picture)
                else:
                    text, code = run_command(stage, words, given)
                seconds = time.perf_counter() - began
                is_new = command == "tool" or parent != shell
                score.calls, score.seconds, shell = (
                    score.calls + is_new,
                    score.seconds + seconds,
                    parent,
                )
                score.read, score.written = (
                    score.read + len(text),
                    score.written + len(" ".join(words)),
                )
                print(
                    f"{'$' if is_new else '&&'} {shlex.join(words)}  # {seconds:.1f} s\n{text}",
                    file=log,
                )
                self.answer(text, code)
            if words == ["done"]:
                score.result = DONE if is_met(check) else FALSE_SUCCESS
            else:
                score.result = FAILED
        return score


def definitions(agent: Agent) -> str:
    """What an MCP client tells its model of a server."""
    tools = [
        {"name": tool.name, "description": tool.description, "input": tool.input_schema}
        for tool in agent.tools()
    ]
    return "\n".join((agent.client.instructions or "", *map(json.dumps, tools)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder for the commands and the logs")
    parser.add_argument("via", choices=("mcp", "shell"))
    parser.add_argument("jobs", nargs="+", help="names from tasks.py, with dashes")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    proctor, scores = Proctor(options.folder.absolute(), options.via), []
    print("| Job | Through | Result | Calls | Characters read |\n|---|---|---|--:|--:|")
    for name in options.jobs:
        scores.append(score := proctor.watch(name))
        print(
            f"| {name} | {options.via} | {score.result} | {score.calls} | {score.read:,} |",
            flush=True,
        )
    proctor.answer("There are no more jobs.")
    median = typical(scores)
    print(f"| **Median** | | | {median.calls:g} | {median.read:,.0f} |")


if __name__ == "__main__":
    main()
