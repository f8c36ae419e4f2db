"""`deskhand plan` and `deskhand do`."""

import itertools
import json
from pathlib import Path

from deskhand.cli.options import DEFAULTS, Options, Switch
from deskhand.cli.run import run_specs
from deskhand.errors import BadArgument
from deskhand.parsing import to_milliseconds
from deskhand.specs.attempt import AttemptOptions
from deskhand.specs.lock_keys import KeyGiver
from deskhand.specs.runner import RunOptions
from deskhand.specs.spec import Placed, Spec
from deskhand.steps import planner
from deskhand.steps.step import Step, StepKind
from deskhand.toolsets.opening import open_trace
from deskhand.tree.text import quoted


def plan(sentence: str, /) -> None:
    """Show the steps that a sentence would become.

    Args:
        sentence: Such as: open Mousepad, type "hello" and press ctrl+s.
    """
    items = [item.as_json() for item in planner.plan(sentence)]
    print(json.dumps({"items": items, "tokens": 0}, ensure_ascii=False))


def do(
    sentence: str,
    /,
    *,
    app: str | None = None,
    yes: Switch = False,
    timeout: str = str(AttemptOptions.timeout_ms),
    options: Options = DEFAULTS,
) -> int:
    """Carry out a sentence in a running app.

    Args:
        sentence: Such as: tick Match case, then check that Match case is ticked.
        app: The app, unless the sentence begins by opening one.
        yes: Allow steps that are hard to undo.
        timeout: Milliseconds that the app, a target or a wait is waited for.
    """
    planned = planner.plan(sentence)
    items = list(itertools.takewhile(lambda item: item.kind != "stop", planned))
    if items and items[0].kind == "open":
        app = items.pop(0).text
    for item in items:
        if item.kind == "unknown":
            raise BadArgument(f"Cannot tell what {quoted(item.text)} asks for. Nothing was done.")
        if item.kind == "open":
            raise BadArgument("A sentence opens one app, at its start. Nothing was done.")
        if item.step and item.risky and not yes:
            raise BadArgument(f"{item.step.label} may be hard to undo. Add --yes to do it.")
    if not (app and items):
        raise BadArgument("There is nothing to do." if app else "Name the app, with --app.")
    steps = (item.step or Step(StepKind.EXPECT, claims=(item.text,)) for item in items)
    file, keys = Path("sentence").absolute(), KeyGiver().keys_for
    spec = Spec(
        file, "do", app, steps=[Placed(step, file, n, keys(step)) for n, step in enumerate(steps)]
    )
    attempt_options = AttemptOptions(timeout_ms=to_milliseconds(timeout, "--timeout"))
    config = options.load()
    how = RunOptions(
        config.env,
        attempt_options,
        choices=config.completed(options.choices),
        judge=options.judge,
        trace=open_trace(options.trace, Path.cwd()),
        uses_locks=False,
    )
    run = run_specs(how, [spec], [])
    for attempt in run.specs[0].attempts:
        print(json.dumps(attempt.as_json() | {"planTokens": 0}, ensure_ascii=False))
    return int(not run.passed)
