"""The `json` reporter: a whole run as one document."""

import json
from dataclasses import asdict
from datetime import UTC
from pathlib import Path
from typing import Any

from deskhand.reports.totals import Totals
from deskhand.reports.wording import relative
from deskhand.specs.outcomes import Artifact, Attempt, Run, SpecOutcome


def render(run: Run) -> bytes:
    totals = asdict(Totals.of(*run.specs))
    started = run.started_at.astimezone(UTC).isoformat(timespec="milliseconds")
    document = {
        "schemaVersion": 2,
        "engine": "desktop",
        "provider": run.provider,
        "model": run.model,
        "startedAt": started.replace("+00:00", "Z"),
        "durationMs": run.duration_ms,
        "status": "pass" if run.passed else "fail",
        "totals": {"jevCalls": totals.pop("judge_calls"), **totals},
        **_if_any(stopped=run.stopped),
        "specs": [_spec(spec, run.cwd) for spec in run.specs],
    }
    return json.dumps(document, indent=2).encode() + b"\n"


def _spec(spec: SpecOutcome, cwd: Path) -> dict[str, Any]:
    return {
        "file": relative(spec.file, cwd),
        "name": spec.name,
        "tags": spec.tags,
        "status": spec.status,
        "flaky": spec.flaky,
        **_if_any(loadError=spec.load_error, skipReason=spec.skip_reason),
        "attempts": [_attempt(attempt) for attempt in spec.attempts],
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        "attempt": attempt.number,
        **attempt.as_json(),
        "durationMs": attempt.duration_ms,
        **_if_any(error=attempt.error),
        "artifacts": [_artifact(artifact) for artifact in attempt.artifacts],
    }


def _artifact(artifact: Artifact) -> dict[str, Any]:
    step = {} if artifact.step is None else {"step": artifact.step}
    return {"kind": artifact.kind, "path": str(artifact.path), **step}


def _if_any(**texts: str) -> dict[str, str]:
    return {name: text for name, text in texts.items() if text}
