"""What the inspector's page asks of one desktop, answered as JSON data."""

import asyncio
import base64
import contextlib
import zlib
from pathlib import Path
from typing import Any

from deskhand.drivers.base import App
from deskhand.drivers.capabilities import Capability
from deskhand.engine import Screenshot, Session, Snapshot
from deskhand.errors import BadArgument, DeskhandError, Unclear
from deskhand.inspector import code
from deskhand.inspector.locators import locators_for
from deskhand.judge.base import Kind
from deskhand.judge.local import LocalJudge
from deskhand.specs.recording import Recording
from deskhand.steps.parsing import phrase
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.points import aim_of
from deskhand.steps.records import StepRecord, to_record
from deskhand.steps.resolver import Resolver, reaches_beyond_view
from deskhand.steps.results import StepResult
from deskhand.steps.verdicts import verdicts_on
from deskhand.toolsets.steps.attachment import Attachment
from deskhand.tree.nodes import State
from deskhand.tree.outline import describe, outline

Data = dict[str, Any]
_LONGEST_LINE = 200
_MOST_RECORDS = 200
_PATIENCE_SECONDS = 2.0
_WANTED_FOR = {Kind.REGION: "", Kind.CLICK: "for a click", Kind.FILL: "for a fill"}


class Inspection:
    """One session, the app that is looked at, and the steps that were run on it.

    Words are judged locally, so that nothing leaves the machine as a person types. `names` are the
    placeholders that they may use.
    """

    def __init__(self, session: Session, folder: Path, names: Placeholders | None = None) -> None:
        self.session = session
        self._folder = folder
        self._names = names
        self._judge = LocalJudge()
        self._attachment: Attachment | None = None
        self._records: list[StepRecord] = []
        self._stepping = asyncio.Lock()

    @property
    def app(self) -> App | None:
        return self._attachment.app if self._attachment else None

    async def attach(self, app: App) -> None:
        """Look at an app from now on. A guarded one is refused."""
        await self.session.snapshot(app)
        self._attachment = Attachment(app, Recording(app.name, folder=self._folder), None, {})
        self._attachment.placeholders = self._names or Placeholders()
        self._records = []
        if await self.session.supports(Capability.CAPTURE):
            with contextlib.suppress(DeskhandError):
                await self.session.request_capture()

    async def view(self, known: set[str], showing: int | None) -> Data:
        """The apps, the steps so far, and the picture and the tree unless their tags are known.

        The picture is of the window that holds the element `showing`.
        """
        data: Data = {"apps": [], "pid": None, **self._history()}
        try:
            running = [entry.app for entry in await self.session.running_apps() if entry.windows]
            data["apps"] = [{"name": app.name, "pid": app.pid} for app in running]
            if self._attachment:
                data["pid"] = self._attachment.app.pid
                now = await self._resolver().snapshot(closely=True)
                node = None if showing is None else now.tree.by_id.get(showing)
                data |= await self._scene(
                    now, await self.session.screenshot(now, showing=node), known
                )
        except DeskhandError as error:
            data["problem"] = str(error)
        return data

    async def element(self, number: int) -> Data:
        """The best words, the selector and the usual steps for an element."""
        resolver = self._resolver()
        tree = (await resolver.snapshot()).tree
        node = await self.session.element(resolver.acting, number, tree)
        whole = await resolver.beyond_view() if reaches_beyond_view(tree) else tree
        found = locators_for(tree, await resolver.tree_for(whole, with_ids=True), node)
        steps = [code.yaml_line(step.as_data()) for step in found.steps]
        line = describe(node, _LONGEST_LINE)
        return {"line": line, "words": found.words, "selector": found.selector, "steps": steps}

    async def trial(self, text: str) -> Data:
        """What some words would come to as a target and as a claim, unless they are plainly one."""
        words = self._attached.placeholders.resolve(phrase(text, "what is tried"))
        target, claim = await self._as_target(words), await self._as_claim(words)
        if claim["answer"] == "unsure":
            return {"target": target} | ({} if target["answer"] == "yes" else {"claim": claim})
        return ({"target": target} if target.get("exact") else {}) | {"claim": claim}

    async def run(self, text: str) -> Data:
        """Run a step that is written as in a spec."""
        step = code.typed_step(text)
        async with self._stepping:
            result = await self._attached.run(self.session, self._judge, step, None)
            record = await to_record(self.session, result, screenshot=False)
        self._records = [*self._records, record][-_MOST_RECORDS:]
        return {"passed": result.goes_on, **self._history()}

    @property
    def _attached(self) -> Attachment:
        if not self._attachment:
            raise BadArgument("Choose an app first.")
        return self._attachment

    def _resolver(self) -> Resolver:
        app = self._attached.app
        return Resolver(self.session, self._judge, app, StepResult(""), patience=_PATIENCE_SECONDS)

    def _history(self) -> Data:
        recording = self._attachment.recording if self._attachment else Recording("")
        steps, env = recording.without_secrets(self.session.secrets, self._folder)
        records = [
            {
                "label": record.label,
                "status": record.status,
                "effect": record.effect,
                "lines": record.findings or [record.detail],
            }
            for record in self._records
        ]
        written = {"yaml": code.as_yaml(steps, env), "python": code.as_python(steps, env)}
        return {"steps": records, **(written if steps else dict.fromkeys(written, ""))}

    async def _scene(self, now: Snapshot, shot: Screenshot | None, known: set[str]) -> Data:
        nodes = [
            {
                "id": line.node.id,
                "depth": line.depth,
                "line": line.text.strip(),
                "box": list(box) if (box := shot and shot.box_of(line.node, now)) else None,
                "popup": now.tree.within(line.node, State.POPUP),
            }
            for line in outline(now.tree.root, _LONGEST_LINE)
        ]
        tags = {"tree": _tag(repr(nodes).encode()), "picture": _tag(shot.png) if shot else ""}
        scene: Data = {"tags": tags, "note": await self.session.blindness_note(now)}
        if tags["tree"] not in known:
            scene["nodes"] = nodes
        if not shot:
            scene["note"] = f"There is no picture: {await self.session.why_no_screenshot()}."
        elif tags["picture"] not in known:
            scene["picture"] = {"size": shot.size, "png": base64.b64encode(shot.png).decode()}
        return scene

    async def _as_target(self, words: str) -> Data:
        masked = aim_of(self.session.secrets.mask(words)).words
        if not masked:
            return {"answer": "unsure", "lines": ["a point, which names no element"], "ids": []}
        errors = []
        for kind, purpose in _WANTED_FOR.items():
            try:
                pick = await self._resolver().find(masked, kind, 0)
            except (Unclear, BadArgument) as error:
                errors.append(error)
                continue
            assert pick.node
            lenience = f"forgiven: {pick.lenience}" if pick.lenience else ""
            lines = [describe(pick.node, _LONGEST_LINE), purpose, lenience or pick.reason]
            found = {"lines": list(filter(None, lines)), "ids": [pick.node.id]}
            return {"answer": "yes", "exact": pick.exact, **found}
        return {"answer": "no", "lines": list(errors[0].args), "ids": []}

    async def _as_claim(self, words: str) -> Data:
        resolver = self._resolver()
        (verdict,) = await verdicts_on(resolver, await resolver.snapshot(), [words], None)
        answer = {True: "yes", False: "no", None: "unsure"}[verdict.truth]
        ids = [node.id for node in verdict.subjects]
        return {"answer": answer, "lines": [verdict.reason] if verdict.reason else [], "ids": ids}


def _tag(data: bytes) -> str:
    return f"{len(data):x}-{zlib.crc32(data):x}"
