"""The Python API: the step tools' verbs, called synchronously."""

import asyncio
import os
import threading
import warnings
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar

from deskhand.config.loading import load_config
from deskhand.drivers.base import App as RunningApp
from deskhand.engine import Session
from deskhand.errors import DeskhandError, NoDesktop, explained
from deskhand.files import write_atomically
from deskhand.judge.base import Kind
from deskhand.judge.choice import choose_judge
from deskhand.parsing import one_of
from deskhand.settings import Choices
from deskhand.specs.outcomes import Attempt
from deskhand.steps import pictures, queries
from deskhand.steps.baselines import Baselines
from deskhand.steps.parsing import claim_list, parse_step, phrase
from deskhand.steps.records import StepRecord, to_record
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import StepResult
from deskhand.steps.running import Timeouts, run_step
from deskhand.steps.step import Step
from deskhand.steps.tables import read_table
from deskhand.steps.texts import whole_text
from deskhand.tree.nodes import Node

# Otherwise pytest prints the arguments of a call that fails, and a password among them.
__tracebackhide__ = True
_Result = TypeVar("_Result")
_LONGEST_SNAPSHOT = 60_000


class StepFailed(DeskhandError, AssertionError):
    """A step did not pass. It says what was expected, what was there, and the near misses."""

    def __init__(self, record: StepRecord, details: Sequence[str] = ()) -> None:
        lines = details or [record.detail]
        super().__init__("\n  ".join((f"{record.label}: {record.status}", *lines)))
        self.record = record


class Element(NamedTuple):
    """An element as `App.find` gives it."""

    id: int
    role: str
    name: str
    value: str | None
    states: frozenset[str]
    bounds: tuple[int, int, int, int] | None
    """The element's x, y, width and height on the screen."""

    def __str__(self) -> str:
        """The element as a target: `app.click(str(element))`."""
        return f"#{self.id}" if self.id >= 0 else self.name


def _element(node: Node) -> Element:
    states = frozenset(map(str, node.states))
    return Element(node.id, str(node.role), node.name, node.value, states, node.bounds)


class Desktop:
    """The person's desktop, or with `headless` a private one. Apps that it launched end with it.

    `timeout` is how many seconds a target or a `wait` is waited for. `baselines` is the folder of
    the pictures that `App.expect_screenshot` compares with.
    """

    def __init__(
        self,
        *,
        headless: bool = False,
        input: Literal["background", "polite", "takeover"] | None = None,
        judge: Literal["local", "jev"] | None = None,
        timeout: float = 5.0,
        env: Mapping[str, str] | None = None,
        baselines: str | Path = "baselines",
        update_baselines: bool = False,
    ) -> None:
        self.timeout = timeout
        self._baselines = Baselines(Path(baselines).absolute(), update_baselines)
        self.opened: list[App] = []
        """The apps that `open` and `launch` have given."""
        self._steps: list[StepRecord] | None = None
        config = load_config(os.environ if env is None else env, Path.cwd())
        variables, choices = config.env, config.completed(Choices(input))
        self._judge = choose_judge(
            judge, variables, lambda text: self._session.secrets.mask(text)
        ).judge
        # On a thread of its own, it works from inside a running event loop too.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._session = self._wait(lambda: Session.open(variables, choices, headless=headless))
        except BaseException:
            self._stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self.check_apps()
        finally:
            self.close()

    @property
    def env(self) -> dict[str, str]:
        """The environment that puts a program on this desktop."""
        return dict(self._session.desktop)

    @property
    def home(self) -> Path:
        """The home folder of the apps that are launched: on a private desktop, a fresh one."""
        fresh = self._session.fresh_home
        return fresh.path if fresh else Path.home()

    def apps(self) -> list[tuple[str, int]]:
        """The name and pid of each running app."""
        return [(app.name, app.pid) for app, _, _ in self._wait(self._session.running_apps)]

    def clipboard(self) -> str | None:
        """The clipboard's text. On a person's desktop, only if a step put it there."""
        return self._wait(self._session.clipboard_text)

    def open(self, app: str | int) -> "App":
        """Attach to a running app by its name or pid."""
        return App(self, self._wait(lambda: self._session.find_app(str(app))))

    def launch(
        self,
        command: Sequence[str | Path] | str,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        home: Literal["fresh", "keep"] = "fresh",
        timeout: float = 60,
    ) -> "App":
        """Start a program, and return once its window can be read.

        On a private desktop its home folder is `Desktop.home`, unless it is to `keep` yours.
        """
        argv = [command] if isinstance(command, str) else list(map(str, command))
        is_fresh = one_of(("fresh", "keep"))(home, "home") == "fresh"
        where = Path(cwd) if cwd else None
        start = partial(self._session.launch, cwd=where, env=env, in_fresh_home=is_fresh)
        return App(self, self._wait(lambda: start(argv, timeout)))

    def check_apps(self) -> None:
        """Raise `AppCrashed` if an app that was launched has died, and no step has said so."""
        if not self._loop.is_closed():
            self._wait(self._session.check_programs)

    def close(self) -> None:
        if not self._loop.is_closed():
            try:
                self._wait(self._judge.close)
                self._wait(self._session.close)
            finally:
                self._stop()

    def _wait(self, start: Callable[[], Coroutine[Any, Any, _Result]]) -> _Result:
        """Run a coroutine on the desktop's thread. Whatever it raises becomes a `DeskhandError`."""
        if self._loop.is_closed():
            raise NoDesktop("This Desktop has been closed.")
        future = asyncio.run_coroutine_threadsafe(start(), self._loop)
        try:
            return future.result()
        except Exception as error:
            raise explained(error).with_traceback(None) from None
        finally:
            future.cancel()

    def _stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class App:
    """A running app.

    A target is words such as "the Save button", an id such as "#41", or a point such as
    "the canvas at 20%,60%". `holding` names the keys that are held, such as "ctrl+shift".
    Each step returns its record, or raises `StepFailed`.
    """

    def __init__(self, desktop: Desktop, app: RunningApp) -> None:
        self.name, self.pid = app.name, app.pid
        self._desktop = desktop
        self._app = app
        desktop.opened.append(self)

    @property
    def returncode(self) -> int | None:
        """How a launched app ended, negative for a signal. Once read, a death fails no test."""
        return self._desktop._session.exit_status(self._app)

    @property
    def output(self) -> str:
        """The last 16 kB that a launched app has written, with its secrets masked."""
        found = self._desktop._session.outputs().get(self.pid)
        return found.text if found else ""

    def step(self, step: Mapping[str, Any]) -> StepRecord:
        """Any step, written as in a spec."""
        return self._run(parse_step(step))

    def _run(self, step: Step) -> StepRecord:
        desktop = self._desktop
        session, timeouts = desktop._session, Timeouts(desktop.timeout, desktop.timeout)

        async def run() -> StepRecord:
            result = await run_step(
                session, desktop._judge, self._app, step, timeouts, baselines=desktop._baselines
            )
            record = await to_record(session, result, screenshot=desktop._steps is not None)
            if desktop._steps is not None:
                desktop._steps.append(record)
            if not result.goes_on:
                raise StepFailed(record, session.secrets.mask_data(result.details))
            return record

        return desktop._wait(run)

    def click(self, target: str, *, holding: str | None = None) -> StepRecord:
        return self.step({"click": {"target": target, "with": holding}})

    def dblclick(self, target: str, *, holding: str | None = None) -> StepRecord:
        return self.step({"dblclick": {"target": target, "with": holding}})

    def rightclick(self, target: str, *, holding: str | None = None) -> StepRecord:
        return self.step({"rightclick": {"target": target, "with": holding}})

    def hover(self, target: str) -> StepRecord:
        return self.step({"hover": target})

    def check(self, target: str) -> StepRecord:
        return self.step({"check": target})

    def uncheck(self, target: str) -> StepRecord:
        return self.step({"uncheck": target})

    def fill(self, target: str, value: str | float) -> StepRecord:
        return self.step({"fill": {"target": target, "value": value}})

    def select(self, target: str, value: str) -> StepRecord:
        return self.step({"select": {"target": target, "value": value}})

    def type(self, text: str) -> StepRecord:
        return self.step({"type": text})

    def press(self, key: str) -> StepRecord:
        return self.step({"press": key})

    def menu(self, path: str) -> StepRecord:
        return self.step({"menu": path})

    def scroll(self, direction: Literal["up", "down", "left", "right"], target: str) -> StepRecord:
        return self.step({"scroll": f"{direction}: {target}"})

    def drag(
        self, source: str, target: str, *, via: Sequence[str] = (), holding: str | None = None
    ) -> StepRecord:
        stops = via if isinstance(via, str) else list(via)
        return self.step(
            {"drag": {"source": source, "target": target, "via": stops, "with": holding}}
        )

    def select_text(
        self, target: str, text: str, *, caret: Literal["before", "after"] | None = None
    ) -> StepRecord:
        return self.step({"select_text": {"target": target, "text": text, "caret": caret}})

    def paste(self, text: str) -> StepRecord:
        return self.step({"paste": text})

    def choose_file(self, path: str | Path) -> StepRecord:
        return self.step({"choose_file": str(path)})

    def window(
        self,
        action: Literal["maximize", "minimize", "restore", "raise", "close"] | None = None,
        *,
        title: str | None = None,
        size: tuple[int, int] | None = None,
        position: tuple[int, int] | None = None,
    ) -> StepRecord:
        """Arrange a window. A title alone makes that window the one that steps mean."""
        return self.step(
            {"window": {"title": title, "action": action, "size": size, "position": position}}
        )

    def mouse(self, x: int, y: int) -> StepRecord:
        return self.step({"mouse": {"x": x, "y": y}})

    def expect(self, *claims: str, within: str | None = None) -> StepRecord:
        return self.step(
            {"expect": claims if within is None else {"that": claims, "within": within}}
        )

    def wait(self, *claims: str, within: str | None = None) -> StepRecord:
        return self.step({"wait": claims if within is None else {"that": claims, "within": within}})

    def expect_screenshot(
        self, name: str, *, within: str | None = None, mask: Sequence[str] = ()
    ) -> StepRecord:
        """Compare the window or one element with a baseline, leaving out the masked elements."""
        body = {"matches": name, "target": within, "mask": mask}
        return self._run(parse_step({"screenshot": body}, is_in_spec=True))

    def find(self, target: str) -> Element:
        """The element that some words pick. Raises, with the near misses, if they pick no one."""
        words, seconds = self._words(target, "the target"), self._desktop.timeout
        node = self._query(lambda resolver: resolver.find(words, Kind.REGION, seconds)).node
        assert node
        return _element(node)

    def find_all(self, selector: str) -> list[Element]:
        """Every element that a selector matches now. Raises if a part of the app is unread."""
        words = self._words(selector, "the selector")
        return list(map(_element, self._query(lambda resolver: queries.find_all(resolver, words))))

    def ask(self, claim: str, *, within: str | None = None) -> bool | None:
        """Whether a claim is true; None where the judge is unsure."""
        claims, region = claim_list(claim), self._region(within)
        (answer,) = self._query(lambda resolver: queries.ask(resolver, claims, region))["answers"]
        return {"yes": True, "no": False}.get(answer["answer"])

    def read(self, question: str, *, within: str | None = None) -> str | None:
        """The lines of the tree that answer the question."""
        words, region = self._words(question, "the question"), self._region(within)
        return self._query(lambda resolver: queries.read(resolver, words, region)).get("answer")

    def snapshot(self, *, within: str | None = None, ids: bool = False) -> str:
        """The tree as text. With `ids`, it shows the toolkit's own, for selectors."""
        answer = self._query(
            lambda resolver: queries.snapshot(
                resolver, "raw", _LONGEST_SNAPSHOT, self._region(within), None, with_ids=ids
            )
        )
        return str(answer["aria"])

    def text(self, within: str | None = None) -> str:
        """All the text of the app or of a part of it, with a table as tab-separated rows."""
        words = self._region(within)
        whole = self._query(lambda resolver: whole_text(resolver, words))
        if whole.gaps:
            warnings.warn(f"Not read: {'; '.join(whole.gaps)}.", stacklevel=2)
        return whole.text

    def table(self, target: str) -> list[dict[str, str]]:
        """Every row of a table by its headers. Raises if some could not be read."""
        words = self._words(target, "the target")
        return self._query(lambda resolver: read_table(resolver, words))

    def screenshot(self, path: str | Path | None = None, *, within: str | None = None) -> bytes:
        """A PNG of the window or of one element, also written to `path` if one is given."""
        png = self._query(lambda resolver: pictures.screenshot(resolver, self._region(within))).png
        if path:
            write_atomically(Path(path), png)
        return png

    def _words(self, text: str, what: str) -> str:
        """A caller's words with their secrets masked, as a tree's are."""
        return self._desktop._session.secrets.mask(phrase(text, what))

    def _region(self, within: str | None) -> str | None:
        return None if within is None else self._words(within, "within")

    def _query(self, ask: Callable[[Resolver], Coroutine[Any, Any, _Result]]) -> _Result:
        desktop = self._desktop
        resolver = Resolver(
            desktop._session, desktop._judge, self._app, StepResult(""), patience=desktop.timeout
        )
        return desktop._wait(lambda: ask(resolver))


class Journal:
    """Keeps the steps of a desktop from now on, with their pictures, for a report."""

    def __init__(self, desktop: Desktop) -> None:
        self._session = desktop._session
        self._steps = desktop._steps = list[StepRecord]()

    def attempt(self, name: str) -> Attempt:
        outputs = list(self._session.outputs().values())
        return Attempt(0, name, steps=list(self._steps), outputs=outputs)

    def mask(self, text: str) -> str:
        return self._session.secrets.mask(text)
