"""`deskhand run` and `deskhand validate`."""

import asyncio
import contextlib
import dataclasses
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cyclopts import Parameter

from deskhand.cli.options import DEFAULTS, Compositor, Options, Repeated, Switch, choose_compositor
from deskhand.cli.verdict import exit_code, parse_fail_on
from deskhand.config.loading import Config
from deskhand.config.schema import SCREENSHOT_MODES, ConfigValues, to_reporter
from deskhand.errors import BadArgument, DeskhandError, shown_path
from deskhand.parsing import Parser, at_least, one_of, to_milliseconds, to_screen_size
from deskhand.reports.artifacts import Artifacts
from deskhand.reports.choice import make_reporters
from deskhand.settings import Mode
from deskhand.signals import on_stop
from deskhand.specs import selection
from deskhand.specs.attempt import AttemptOptions
from deskhand.specs.lock_files import read_lock
from deskhand.specs.outcomes import Listener, Run, SpecOutcome
from deskhand.specs.runner import Runner, RunOptions
from deskhand.specs.spec import Spec
from deskhand.toolsets.opening import open_trace
from deskhand.tree.text import one_line

_MOST_WORKERS = 64
_T = TypeVar("_T")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    timeout: str | None = None
    """Milliseconds that an app, a target or a wait is waited for. 15000."""
    spec_timeout: str | None = None
    """Milliseconds for one attempt at a spec that sets none."""
    retries: str | None = None
    """How often a spec that does not pass is tried again."""
    bail: str | None = None
    """Skip the rest once this many specs have not passed; alone it means 1."""
    max_tokens: str | None = None
    """Skip the rest once a hosted judge has used this many."""
    mode: str | None = None
    """How lock files are used: auto-healing, judge or no-judge."""
    grep: str | None = None
    """Only specs whose name or path matches this regular expression."""
    grep_invert: str | None = None
    """Leave out those that match this one."""
    tag: Repeated = None
    """Only specs with this tag. Repeatable."""
    last_failed: Switch = False
    """Only specs that did not pass in the last run."""
    shard: str | None = None
    """I/N: the I-th of N parts of the suite."""
    list: Switch = False
    """Print the specs that would run."""
    reporter: Repeated = None
    """text, jsonl, junit:FILE, json:FILE, html:FILE or shard:FILE. Repeatable."""
    artifacts: Path | None = None
    """A folder for screenshots."""
    screenshot: str | None = None
    """Which go there: off, on-failure or always."""
    headless: Switch = False
    """Give each attempt a fresh private desktop."""
    size: str | None = None
    """WxH: the screen of a private desktop. 1280x800."""
    fail_on: Repeated = None
    """Exit with 1 if a spec passed but was flaky, healed or unconfirmed. Commas part several."""
    update_baselines: Switch = False
    """Write the pictures that screenshot steps compare with."""
    debug: Switch = False
    """Pause in the inspector at each failure. Specs then run one at a time."""
    compositor: Compositor = None
    workers: str | None = None
    """How many specs run side by side."""

    def as_config(self) -> ConfigValues:
        """The flags that have a config key, as the values that override the config files'."""
        return ConfigValues(
            timeout=_parsed("--timeout", self.timeout, to_milliseconds),
            spec_timeout=_parsed("--spec-timeout", self.spec_timeout, to_milliseconds),
            retries=_parsed("--retries", self.retries, at_least(0)),
            bail=_parsed("--bail", self.bail, at_least(0)),
            max_tokens=_parsed("--max-tokens", self.max_tokens, at_least(1)),
            mode=_parsed("--mode", self.mode, one_of(Mode)),
            artifacts_screenshot=_parsed("--screenshot", self.screenshot, one_of(SCREENSHOT_MODES)),
            workers=_parsed("--workers", self.workers, at_least(1)),
            reporters=tuple(map(to_reporter, self.reporter or ())) or None,
            grep=self.grep or None,
            grep_invert=self.grep_invert or None,
            tags=tuple(self.tag or ()) or None,
            artifacts_dir=self.artifacts,
        )


def _parsed(flag: str, text: str | None, parse: Parser[_T]) -> _T | None:
    return None if text is None else parse(text, flag)


_NO_FLAGS = Flags()


def run(*paths: str, flags: Flags = _NO_FLAGS, options: Options = DEFAULTS) -> int:
    """Run specs.

    Args:
        paths: Files, folders or globs. By default, the config's `files`.
    """
    choose_compositor(flags.compositor, headless=flags.headless)
    config = _load(options)
    values = config.values.overridden_by(flags.as_config())
    refused = parse_fail_on(flags.fail_on)
    size = None if flags.size is None else to_screen_size(flags.size, "--size")
    if size and not (flags.headless or values.headless):
        raise BadArgument("--size is for a private desktop. Add --headless.")
    wanted = selection.Filter(
        values.grep, values.grep_invert, values.tags or (), flags.last_failed, flags.shard
    )
    found = selection.load_all(
        _paths(paths, config), config.variables, need_variables=not flags.list
    )
    specs = selection.select(found, wanted)
    # An empty shard still writes its reports, so that the merge finds it.
    if not specs and (code := _nothing_selected(found, wanted)):
        return code
    if flags.list:
        return _list(specs)
    if (workers := values.workers or 1) > _MOST_WORKERS:
        raise BadArgument(f"There can be at most {_MOST_WORKERS} workers. Use --shard for more.")
    trace = open_trace(options.trace or values.trace, Path.cwd())
    listeners = _listeners(values, [spec.file for spec in found])
    shows_pictures = any(reporter.name in {"html", "shard"} for reporter in values.reporters or ())
    attempt_options = AttemptOptions(
        values.mode or Mode.AUTO_HEALING,
        values.timeout or AttemptOptions.timeout_ms,
        values.spec_timeout,
        screenshots=bool(trace or values.artifacts_dir or shows_pictures),
        updates_baselines=flags.update_baselines,
        variables=config.variables,
    )
    plan = RunOptions(
        config.env,
        attempt_options,
        headless=flags.headless,
        launches_headless=bool(values.headless),
        size=size,
        workers=1 if flags.debug else workers,
        retries=values.retries or 0,
        bail=values.bail,
        max_tokens=values.max_tokens,
        choices=config.completed(options.choices),
        judge=options.judge,
        trace=trace,
        shard=selection.parse_shard(flags.shard),
    )
    finished = run_specs(plan, specs, listeners, debug=flags.debug)
    try:
        selection.remember(finished)
    except DeskhandError as error:
        print(f"deskhand: {error}", file=sys.stderr)
    return 130 if finished.stopped == "interrupted" else exit_code(finished, refused)


def _nothing_selected(found: Sequence[Spec | SpecOutcome], wanted: selection.Filter) -> int:
    """Say so. A shard may be empty while others are not, and so is no failure."""
    if selection.select(found, dataclasses.replace(wanted, shard=None)):
        print(f"deskhand: the shard {wanted.shard} has no spec.", file=sys.stderr)
        return 0
    filters = {
        "--grep": wanted.grep,
        "--grep-invert": wanted.grep_invert,
        "--tag": wanted.tags,
        "--last-failed": wanted.last_failed,
    }
    given = " and ".join(flag for flag, value in filters.items() if value)
    why = f"{given} left none of the {len(found)} that were found" if given else "none was found"
    print(f"deskhand: no spec was run: {why}.", file=sys.stderr)
    return 1


def _listeners(values: ConfigValues, spec_files: Sequence[Path]) -> list[Listener]:
    """The reporters, after the writer of the artifacts that they list."""
    reporters = make_reporters(values.reporters or (), out=sys.stdout, err=sys.stderr)
    if not values.artifacts_dir:
        return reporters
    which = values.artifacts_screenshot or "on-failure"
    return [Artifacts(values.artifacts_dir, which, Path.cwd(), spec_files, sys.stderr), *reporters]


def run_specs(
    plan: RunOptions,
    specs: Sequence[Spec | SpecOutcome],
    listeners: Sequence[Listener],
    *,
    debug: bool = False,
) -> Run:
    async def stoppably() -> Run:
        async with contextlib.AsyncExitStack() as stack:
            runner = Runner(_pausing(plan, stack) if debug else plan, listeners)
            on_stop(runner.interrupt)
            return await runner.run_all(specs)

    return asyncio.run(stoppably())


def _pausing(plan: RunOptions, stack: contextlib.AsyncExitStack) -> RunOptions:
    from deskhand.inspector.debugging import Debugger

    attempt = dataclasses.replace(plan.attempt, on_failure=Debugger(stack).pause)
    return dataclasses.replace(plan, attempt=attempt)


def validate(*paths: str, options: Options = DEFAULTS) -> int:
    """Check specs and their locks without running them.

    Args:
        paths: Files, folders or globs. By default, the config's `files`.
    """
    config, failed = _load(options), False
    tests = selection.load_all(_paths(paths, config), config.variables, need_variables=False)
    for spec in {test.file: test for test in tests}.values():
        name = shown_path(spec.file)
        problem = spec.load_error if isinstance(spec, SpecOutcome) else _lock_problem(spec)
        warnings = spec.warnings if isinstance(spec, Spec) else []
        lines = [f"! {name}: {warning}" for warning in warnings] or [f"✔ {name}"]
        print(*map(one_line, [f"✘ {name}: {problem}"] if problem else lines), sep="\n")
        failed |= bool(problem)
    return int(failed)


def _lock_problem(spec: Spec) -> str:
    try:
        for file in {placed.file for placed in spec.steps}:
            read_lock(file, spec.steps)
    except DeskhandError as error:
        return str(error)
    return ""


def _load(options: Options) -> Config:
    config = options.load()
    for note in config.notes:
        print(f"deskhand: {note}", file=sys.stderr)
    return config


def _paths(given: Sequence[str], config: Config) -> Sequence[str]:
    if not (paths := given or config.values.files):
        raise BadArgument("Name the specs: files, folders or globs. See --help.")
    return paths


def _list(specs: Sequence[Spec | SpecOutcome]) -> int:
    for spec in specs:
        if isinstance(spec, SpecOutcome):
            print(one_line(f"{shown_path(spec.file)}: {spec.load_error}"), file=sys.stderr)
        else:
            tags = f"  [{', '.join(spec.tags)}]" if spec.tags else ""
            print(one_line(f"{shown_path(spec.file)}  {spec.name}{tags}"))
    return int(any(isinstance(spec, SpecOutcome) for spec in specs))
