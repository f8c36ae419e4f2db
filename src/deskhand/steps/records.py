"""What is kept of a step for reports and traces: words and a picture, but no trees."""

import contextlib
from dataclasses import asdict, dataclass, field
from typing import Any

from deskhand.engine.screenshot import Screenshot
from deskhand.engine.session import Session
from deskhand.errors import DeskhandError
from deskhand.steps.results import Status, StepResult, changed_lines
from deskhand.trace.writer import Trace
from deskhand.tree.geometry import Rect

_MOST_LINES = 60


@dataclass(frozen=True)
class StepRecord:
    """Its texts have had their secrets masked."""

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

    def as_json(self) -> dict[str, Any]:
        """The step as `jsonl`, `json`, hooks and the step tools give it."""
        marks = {"detail": self.detail, "replayed": self.replayed, "healed": self.healed}
        given = {name: value for name, value in marks.items() if value}
        return {"step": self.label, "status": self.status, **given, "ms": self.ms}


async def keep(session: Session, result: StepResult, *, picture: bool) -> StepRecord:
    before, after = result.before, result.after
    added, removed = changed_lines(before.tree, after.tree) if before and after else ([], [])
    seen = before if (result.route and result.goes_on) or not after else after
    shot = await session.picture(seen) if picture and seen else None
    # An entry of a menu that the step itself opened is not in the picture.
    shown = [seen.tree.by_id.get(node.id) for node in result.targets] if seen else []
    bounds = [node.bounds for node in shown if node and node.bounds and node.window is None]
    mask = session.engine.secrets.mask
    return StepRecord(
        mask(result.label),
        result.status,
        mask(result.detail),
        result.replayed,
        result.healed,
        dict(result.ms),
        str(result.route or ""),
        str(result.effect or ""),
        tuple(map(mask, result.reasons)),
        added=tuple(map(mask, _capped(added))),
        removed=tuple(map(mask, _capped(removed))),
        screenshot=shot.png if shot else None,
        outlines=tuple(dict.fromkeys(_in_picture(box, shot) for box in bounds)) if shot else (),
    )


def trace_step(trace: Trace | None, record: StepRecord) -> None:
    if trace:
        picture = None
        with contextlib.suppress(DeskhandError):
            picture = record.screenshot and trace.save_picture(record.screenshot)
        trace.write("engine", "step", asdict(record) | {"screenshot": picture})


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"({more} more)"]


def _in_picture(box: Rect, shot: Screenshot) -> Rect:
    scale = shot.size[0] / shot.area.width
    return Rect(*(round(side * scale) for side in box.moved(-shot.area.x, -shot.area.y)))
