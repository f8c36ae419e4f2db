"""A `desktop` fixture, and specs as tests. It imports nothing more until a project uses either."""

import contextlib
import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from deskhand.errors import DeskhandError
from deskhand.files import write_atomically

if TYPE_CHECKING:
    from deskhand.api import Desktop, Journal
    from deskhand.specs.outcomes import Attempt

_DESKTOP = pytest.StashKey["Desktop"]()
_JOURNAL: "pytest.StashKey[Journal]" = pytest.StashKey()
_ATTEMPT: "pytest.StashKey[Attempt]" = pytest.StashKey()
_EVIDENCE = pytest.StashKey[list[tuple[str, str, bytes | None]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("deskhand")
    group.addoption(
        "--deskhand-attach", action="store_true", help="Use your own desktop, not a private one."
    )
    group.addoption(
        "--deskhand-mode",
        choices=("auto-healing", "judge", "no-judge"),
        help="How specs use their lock files. By default, as the config says.",
    )
    group.addoption(
        "--deskhand-artifacts",
        default="deskhand-results",
        help="The folder for failed tests' screenshots.",
    )
    group.addoption(
        "--deskhand-update-baselines", action="store_true", help="Write the visual baselines."
    )
    group.addoption("--deskhand-html", metavar="FILE", help="Write the HTML report of the run.")
    parser.addini(
        "deskhand_specs", "Patterns for spec files.", "args", ["*.deskhand.yaml", "*.deskhand.yml"]
    )


def pytest_configure(config: pytest.Config) -> None:
    if (file := config.getoption("deskhand_html")) and not hasattr(config, "workerinput"):
        from deskhand.reports.pytest_html import HtmlReport

        config.pluginmanager.register(HtmlReport(Path(file), config.rootpath))


@pytest.fixture
def desktop(request: pytest.FixtureRequest) -> Iterator["Desktop"]:
    """A fresh private desktop. Whatever is launched on it ends with the test."""
    from deskhand.api import Desktop, Journal

    is_private = not request.config.getoption("deskhand_attach")
    opened = Desktop(
        headless=is_private,
        baselines=request.path.with_suffix(".baselines"),
        update_baselines=request.config.getoption("deskhand_update_baselines"),
    )
    with contextlib.closing(opened):
        request.node.stash[_DESKTOP] = opened
        if request.config.getoption("deskhand_html"):
            request.node.stash[_JOURNAL] = Journal(opened)
        yield opened


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "SpecFile | None":
    if any(map(file_path.match, parent.config.getini("deskhand_specs"))):
        return SpecFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Fail a test whose app has died, even just after its last line."""
    __tracebackhide__ = True
    yield
    if _DESKTOP in item.stash:
        item.stash[_DESKTOP].check_apps()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when == "call":
        evidence = item.stash.get(_EVIDENCE, [])
        for app in item.stash[_DESKTOP].opened if _DESKTOP in item.stash else ():
            png = None
            with contextlib.suppress(DeskhandError):
                png = app.screenshot()
            with contextlib.suppress(DeskhandError):
                evidence.append((app.name, app.snapshot(), png))
        for number, (name, tree, png) in enumerate(evidence):
            report.sections.append((f"Deskhand: {name}", tree + _save(item, report, number, png)))
    has_run = report.when == "call" and not report.skipped
    if item.config.getoption("deskhand_html") and (has_run or report.failed):
        _attach_outcome(item, call, report)
    return report


def _attach_outcome(
    item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport
) -> None:
    from deskhand.reports.pytest_html import attach
    from deskhand.specs.outcomes import Attempt

    attempt, journal = Attempt(0, item.name), item.stash.get(_JOURNAL, None)
    if report.when == "call":
        attempt = journal.attempt(item.name) if journal else item.stash.get(_ATTEMPT, attempt)
    failure = call.excinfo.exconly() if call.excinfo else report.longreprtext
    attach(report, attempt, journal.mask(failure) if journal else failure)


def _save(item: pytest.Item, report: pytest.TestReport, number: int, png: bytes | None) -> str:
    if not png:
        return ""
    folder = item.config.invocation_params.dir / item.config.getoption("deskhand_artifacts")
    path = folder / f"{re.sub(r'[^A-Za-z0-9._-]+', '-', item.nodeid)[-200:]}-{number}.png"
    try:
        write_atomically(path, png)
    except DeskhandError as error:
        return str(error)
    for properties in (item.user_properties, report.user_properties):
        properties.append(("screenshot", str(path)))
    return f"Screenshot: {path}"


class SpecFile(pytest.File):
    def collect(self) -> Iterator["SpecItem"]:
        from deskhand.config.loading import load_config
        from deskhand.specs.spec import is_flow, load_spec

        try:
            variables = load_config(os.environ, self.config.rootpath).variables
            spec = load_spec(self.path, variables, need_variables=False)
        except DeskhandError as error:
            if is_flow(self.path):
                return
            raise self.CollectError(str(error)) from None
        for test in spec.tests():
            item = SpecItem.from_parent(self, name=test.name)
            item.extra_keyword_matches.update(spec.tags)
            yield item


class SpecItem(pytest.Item):
    def runtest(self) -> None:
        import asyncio

        from deskhand.config.loading import load_config
        from deskhand.reports.wording import failure_lines, output_lines
        from deskhand.settings import NO_CHOICES, Mode
        from deskhand.specs.attempt import AttemptOptions
        from deskhand.specs.runner import Runner, RunOptions
        from deskhand.specs.spec import load_spec

        config = load_config(os.environ, self.config.rootpath)
        tests = load_spec(self.path, config.variables).tests()
        spec = next(test for test in tests if test.name == self.name)
        mode, attach = (self.config.getoption(f"deskhand_{name}") for name in ("mode", "attach"))
        timeouts = config.values.timeout or AttemptOptions.timeout_ms, config.values.spec_timeout
        attempt_options = AttemptOptions(
            Mode(mode or config.values.mode or Mode.AUTO_HEALING),
            *timeouts,
            screenshots=True,
            updates_baselines=self.config.getoption("deskhand_update_baselines"),
            variables=config.variables,
        )
        choices = config.completed(NO_CHOICES)
        runner = Runner(
            RunOptions(config.env, attempt_options, headless=not attach, choices=choices), []
        )
        (outcome,) = asyncio.run(runner.run_all([spec])).specs
        if runner.run.stopped:
            raise KeyboardInterrupt
        if not outcome.attempts:
            raise DeskhandError(outcome.load_error)
        attempt = self.stash[_ATTEMPT] = outcome.attempts[-1]
        lines = [f"{step.status:12} {step.label}  {step.detail}" for step in attempt.steps]
        if outcome.status != "pass":
            self.stash[_EVIDENCE] = [(spec.name, attempt.final_tree, attempt.final_screenshot)]
            lines += [line for step in attempt.steps for line in failure_lines(step)]
            raise DeskhandError("\n".join((*lines, *output_lines(attempt))))
        for step in attempt.steps:
            if step.healed:
                self.warn(pytest.PytestWarning(f"{step.label} {step.detail}"))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_ours = isinstance(excinfo.value, DeskhandError)
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
