"""What is kept of a step for reports and traces: words and a picture, but no trees."""

from dataclasses import asdict, dataclass, field
from typing import Any

from deskhand.engine import Screenshot, Session, Snapshot
from deskhand.errors import DeskhandError, InternalError
from deskhand.steps.changes import changed_lines
from deskhand.steps.results import Status, StepResult
from deskhand.trace.writer import Trace
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node

_MOST_LINES = 60


@dataclass(frozen=True)
class StepRecord:
    """What came of a step, with its secrets masked."""

    label: str
    status: Status
    detail: str = ""
    replayed: bool = False
    healed: bool = False
    ms: dict[str, int] = field(default_factory=dict)
    """`total`, and whichever of `capture`, `jev` (any judge), `act` and `idle` took time."""
    route: str = ""
    effect: str = ""
    reasons: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    """Lines of the tree that came."""
    removed: tuple[str, ...] = ()
    screenshot: bytes | None = None
    """A PNG of what the step saw: before an action that passed, and otherwise at the end."""
    outlines: tuple[Rect, ...] = ()
    """The targets, in that picture's pixels."""
    findings: tuple[str, ...] = ()
    """Why it did not pass, a line for each claim or cause."""
    place: str = ""
    """Where a spec has it, as in `order.yaml:12`."""
    comparison: dict[str, bytes] = field(default_factory=dict)
    """For a baseline that was not matched, the PNGs `expected`, `actual` and `difference`."""

    def as_json(self) -> dict[str, Any]:
        """The step as `jsonl`, `json`, hooks and the step tools give it."""
        marks = {"detail": self.detail, "replayed": self.replayed, "healed": self.healed}
        given = {name: value for name, value in marks.items() if value}
        return {"step": self.label, "status": self.status, **given, "ms": self.ms}


async def screenshot_if_any(
    session: Session, seen: Snapshot, showing: Node | None = None
) -> Screenshot | None:
    """A screenshot for a report. A desktop that has stopped costs it the picture, and no more."""
    try:
        return await session.screenshot(seen, showing=showing)
    except InternalError:
        raise
    except DeskhandError:
        return None


async def to_record(session: Session, result: StepResult, *, screenshot: bool) -> StepRecord:
    """A step's result with its secrets masked, for a report, a trace, a hook or a caller."""
    before, after = result.before, result.after
    added, removed = changed_lines(before.tree, after.tree) if before and after else ([], [])
    seen = before if (result.route and result.goes_on) or not after else after
    shot, outlines = None, []
    if screenshot and seen:
        shown = list(filter(None, (seen.tree.by_id.get(node.id) for node in result.targets)))
        if shot := await screenshot_if_any(session, seen, next(iter(shown), None)):
            boxes = (shot.box_of(node, seen) for node in shown if node.window is None)
            outlines = list(filter(None, boxes))
    # The step's own words, and what was read before a secret became known, may hold one.
    texts: dict[str, Any] = {
        "label": result.label,
        "detail": result.detail,
        "findings": () if result.goes_on else tuple(result.findings or result.details),
        "reasons": tuple(result.reasons),
        "added": _capped(added),
        "removed": _capped(removed),
    }
    return StepRecord(
        **session.secrets.mask_data(texts),
        status=result.status,
        replayed=result.replayed,
        healed=result.healed,
        ms=dict(result.ms),
        route=str(result.route or ""),
        effect=str(result.effect or ""),
        screenshot=shot.png if shot else None,
        comparison=result.comparison,
        outlines=tuple(dict.fromkeys(outlines)),
    )


def trace_step(trace: Trace | None, record: StepRecord) -> None:
    if trace:
        data = asdict(record) | {"screenshot": trace.save_picture(record.screenshot)}
        del data["comparison"]
        trace.write("engine", "step", data)


def _capped(lines: list[str]) -> tuple[str, ...]:
    more = len(lines) - _MOST_LINES
    return tuple(lines) if more <= 0 else (*lines[:_MOST_LINES], f"({more} more)")
