"""The `junit` reporter. Retries are written as Maven Surefire writes them."""

import re
from collections import Counter
from datetime import UTC
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from deskhand.reports.totals import Totals
from deskhand.reports.wording import first_failure, output_lines, relative, step_line
from deskhand.specs.outcomes import Attempt, Run, SpecOutcome
from deskhand.steps.results import Status

# XML 1.0 has no way to write these, not even as character references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(run: Run) -> bytes:
    statuses = Counter(spec.status for spec in run.specs)
    counts = {
        "tests": str(len(run.specs)),
        "failures": str(statuses[Status.FAIL] + statuses[Status.INCONCLUSIVE]),
        "errors": str(statuses[Status.ERROR]),
        "skipped": str(statuses[Status.SKIPPED]),
        "time": _seconds(run.duration_ms),
    }
    began = f"{run.started_at.astimezone(UTC):%Y-%m-%dT%H:%M:%S}"
    root = Element("testsuites", {"name": "plain desktop", **counts})
    suite = _add(root, "testsuite", name="plain", timestamp=began, **counts)
    totals = Totals.of(*run.specs)
    _add_properties(suite, run, run.specs, replayed=totals.replayed, healed=totals.healed)
    for spec in run.specs:
        _add_case(suite, run, spec)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _add_case(suite: Element, run: Run, spec: SpecOutcome) -> None:
    time = _seconds(sum(attempt.duration_ms for attempt in spec.attempts))
    case = _add(
        suite, "testcase", classname=relative(spec.file, run.cwd), name=spec.name, time=time
    )
    _add_properties(case, run, [spec])
    if spec.status is Status.SKIPPED:
        _add(case, "skipped", message=spec.skip_reason)
    elif not spec.attempts:
        _add(case, "error", spec.load_error, type="error", message=spec.load_error)
    elif spec.status is not Status.PASS:
        label, detail = first_failure(spec.attempts[-1])
        _add(case, _kind(spec.attempts[-1]), detail, type=spec.status, message=label)
    for attempt in spec.attempts[:-1]:
        label, detail = first_failure(attempt)
        tag = ("flaky" if spec.flaky else "rerun") + _kind(attempt).title()
        _add(_add(case, tag, type=attempt.status, message=label), "stackTrace", detail)
    if spec.attempts:
        _add(case, "system-out", _output(spec))
    if spec.attempts and (written := output_lines(spec.attempts[-1])):
        _add(case, "system-err", _unforged("\n".join(written)))


def _output(spec: SpecOutcome) -> str:
    steps = [_unforged(step_line(step)) for step in spec.attempts[-1].steps]
    files = [artifact.path for attempt in spec.attempts for artifact in attempt.artifacts]
    return "\n".join([*steps, *(f"[[ATTACHMENT|{file.absolute()}]]" for file in files)])


def _unforged(text: str) -> str:
    """CI servers publish whichever file an attachment mark names, so an app must not write one."""
    return text.replace("[[ATTACHMENT", "[ [ATTACHMENT")


def _add_properties(parent: Element, run: Run, specs: list[SpecOutcome], **more: int) -> None:
    totals = Totals.of(*specs)
    values = {
        "jevCalls": totals.judge_calls,
        "tokens": totals.tokens,
        "provider": run.provider,
        "model": run.model,
        "attempts": sum(len(spec.attempts) for spec in specs),
        **more,
    }
    properties = _add(parent, "properties")
    for name, value in values.items():
        _add(properties, "property", name=name, value=str(value))


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})
    element.text = _legal(text)
    return element


def _legal(text: str) -> str:
    return _ILLEGAL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def _kind(attempt: Attempt) -> str:
    return "error" if attempt.status is Status.ERROR else "failure"


def _seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}"
