"""The engine's command for each kind of step."""

from collections.abc import Sequence

from deskhand.drivers.base import Button
from deskhand.engine import commands
from deskhand.engine.commands import Command
from deskhand.judge.base import Kind
from deskhand.keys import parse_chord
from deskhand.steps.step import Step, StepKind, menu_path
from deskhand.tree.nodes import Node

_WANTED_FOR = {
    **dict.fromkeys((StepKind.CHECK, StepKind.UNCHECK), Kind.CHECK),
    StepKind.FILL: Kind.FILL,
    StepKind.SELECT: Kind.SELECT,
    StepKind.SCROLL: Kind.SCROLL,
    **dict.fromkeys((StepKind.HOVER, StepKind.DRAG, StepKind.RIGHTCLICK), Kind.HOVER),
}
_THREE_LINES_PIXELS = 54


def wanted_for(step: Step) -> Kind:
    """What the judge is told that the step's targets are for."""
    return _WANTED_FOR.get(step.kind, Kind.CLICK)


def command_for(step: Step, nodes: Sequence[Node]) -> Command:
    """The command of a step that acts. `nodes` are what its targets turned out to mean."""
    # An empty cell has no id, only its address.
    targets = [node.id if node.id >= 0 else commands.Cell(node.name) for node in nodes]
    match step.kind:
        case StepKind.CLICK:
            return commands.Click(targets[0])
        case StepKind.DBLCLICK:
            return commands.Click(targets[0], count=2)
        case StepKind.RIGHTCLICK:
            return commands.Click(targets[0], Button.RIGHT)
        case StepKind.CHECK | StepKind.UNCHECK:
            return commands.SetChecked(targets[0], step.kind is StepKind.CHECK)
        case StepKind.HOVER:
            return commands.Hover(targets[0])
        case StepKind.MOUSE if step.point:
            return commands.Hover(commands.ScreenPoint(step.point))
        case StepKind.DRAG:
            return commands.Drag(targets[0], targets[1])
        case StepKind.SCROLL if step.direction:
            return commands.Scroll(targets[0], step.direction, pixels=_THREE_LINES_PIXELS)
        case StepKind.FILL:
            return commands.Fill(targets[0], step.value)
        case StepKind.SELECT:
            return commands.Select(targets[0], step.value)
        case StepKind.MENU:
            return commands.Menu(menu_path(step.value))
        case StepKind.TYPE:
            return commands.Type(step.value)
        case StepKind.PRESS:
            return commands.Press(parse_chord(step.value))
    raise ValueError(f"{step.label} has no command")
